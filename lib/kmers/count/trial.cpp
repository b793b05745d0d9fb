#include "kmers/count/trial.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "base/sample.hpp"
#include "kmers/count/scanner.hpp"
#include "kmers/count/tuning.hpp"
#include "kmers/letters.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 blocks_per_task = 256;
constexpr u64 lowest = 0x4E4B'61D2'0000'0000;  // CATGCAGT..., which starts no common repeat.

}  // namespace

std::optional<Trial> run_trial(const PackedReads& reads, const KmerJob& job, CountBounds bounds,
                               const cpu::HostWorkspace& workspace) {
  const u64 expected = std::min(reads.kmers() / tuning::trial_share, tuning::largest_trial);
  const u64 width = ~u64{0} / reads.kmers() * expected;
  std::vector<u64> hashes(tuning::trial_margin * expected);
  std::atomic<u64> size = 0;
  workspace.pool.for_ranges(reads.blocks(), blocks_per_task, [&](u64 begin, u64 end, unsigned) {
    if (size > hashes.size()) return;
    Scanner scanner(job, lowest, lowest + width, workspace.instruction_set);
    reads.for_each(begin, end, [&](const PackedBlock& block) {
      for (const u16 place : scanner.scan(block)) {
        with_limbs(job.k, [&](auto limbs) {
          const Record<limbs()> kmer = scanner.kmer<limbs()>(place);
          if (kmer.limbs[0] - lowest > width) return;
          u64 hash = 0;
          for (const u64 limb : kmer.limbs) hash = base::mix(hash ^ limb);
          if (const u64 i = size++; i < hashes.size()) hashes[i] = hash;
        });
      }
    });
  });
  if (size > hashes.size() || size <= expected / tuning::trial_margin) return std::nullopt;

  hashes.resize(size);
  std::ranges::sort(hashes);
  Trial trial{.kmers = size};
  for (auto first = hashes.begin(); first != hashes.end(); ++trial.distinct) {
    const auto end = std::upper_bound(first, hashes.end(), *first);
    trial.wanted += bounds.hold(end - first);
    first = end;
  }
  return trial;
}

}  // namespace lexrow::kmers
