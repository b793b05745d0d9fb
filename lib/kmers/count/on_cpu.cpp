// A sample cuts the keys into ranges that each fit in memory, and a pass over the packed reads
// counts each range. The ranges come in order, so their tables need no merge.
#include "kmers/count/on_cpu.hpp"

#include <algorithm>
#include <numeric>
#include <type_traits>

#include <lexrow/error.hpp>

#include "base/sample.hpp"
#include "kmers/count/pass.hpp"

namespace lexrow::kmers {
namespace {

// Even with memory to spare, several passes beat one: they reuse their pages, and their buckets
// fit the cache.
constexpr u64 passes_by_choice = 12;
constexpr u64 smallest_pass_by_choice = 16 << 20;

/// Of a pass's capacity, what the sample plans to fill. The rest is for its error.
constexpr double planned_load = 0.88;

constexpr u64 draws_per_task = 1024;
constexpr u64 least_sample_bytes = 2 << 20;
constexpr u64 samples_per_stage = 128;

/// Calls `function` with the number of limbs as a constant.
template <unsigned Limbs = 1, class Function>
void with_limbs(unsigned k, const Function& function) {
  if constexpr (Limbs < kmer_limbs(largest_k)) {
    if (kmer_limbs(k) > Limbs) return with_limbs<Limbs + 1>(k, function);
  }
  function(std::integral_constant<unsigned, Limbs>());
}

/// Draws places evenly, so that about `size` of them have a k-mer, and keeps those of the range.
template <unsigned Limbs>
std::vector<Record<Limbs>> sorted_sample(const PackedReads& reads, const KmerJob& job,
                                         const KmerRange<Limbs>& range, u64 size,
                                         const cpu::HostWorkspace& workspace) {
  const u64 places = reads.blocks() * PackedBlock::letters;
  const double share = std::min(static_cast<double>(size) / reads.kmers(), 1.0);
  const base::Sample draws{std::clamp<u64>(share * places, 1, u64{1} << 32), places};
  std::vector<std::vector<Record<Limbs>>> found(workspace.pool.size());
  workspace.pool.for_ranges(draws.size, draws_per_task, [&](u64 i, u64 end, unsigned thread) {
    Scanner scanner(job, 0, ~u64{0}, workspace.instruction_set);
    const auto block_of = [&](u64 draw) { return draws[draw] / PackedBlock::letters; };
    u64 index = 0;
    const auto draw_from = [&](const PackedBlock& block) {
      const PackedBlock::Bitmap starts = scanner.load(block);
      for (; i < end && block_of(i) == index; ++i) {
        const u64 place = draws[i] % PackedBlock::letters;
        if ((starts[place / 64] >> place % 64 & 1) == 0) continue;
        const Record<Limbs> kmer = scanner.kmer<Limbs>(place);
        if (!(kmer < range.lowest) && !(range.highest < kmer)) found[thread].push_back(kmer);
      }
      ++index;
    };
    // Where most blocks have a draw, they are read in one go.
    const bool dense = draws.size >= reads.blocks();
    while (i < end) {
      index = block_of(i);
      reads.for_each(index, (dense ? block_of(end - 1) : index) + 1, draw_from);
    }
  });
  std::vector<Record<Limbs>> sample;
  sample.reserve(
      std::transform_reduce(found.begin(), found.end(), u64{0}, std::plus(), std::ranges::size));
  for (const auto& part : found) sample.insert(sample.end(), part.begin(), part.end());
  found.clear();
  cpu::RadixSorter<Record<Limbs>>(workspace.instruction_set)
      .sort(sample.data(), std::vector<Record<Limbs>>(sample.size()).data(), sample.size());
  return sample;
}

template <unsigned Limbs>
KmerRange<Limbs> range_of(const KmerJob& job) {
  KmerRange<Limbs> range{.lowest = {{job.lowest}}};
  range.highest.limbs.fill(~u64{0});
  range.highest.limbs[0] = job.highest;
  return range;
}

template <unsigned Limbs>
void count_in_passes(const PackedReads& reads, const KmerJob& job, u64 capacity, u64 memory,
                     const cpu::HostWorkspace& workspace, const KmerCounter::Sink& sink) {
  const u64 passes = reads.kmers() <= capacity ? 1 : 1 + reads.kmers() / (planned_load * capacity);
  const u64 samples = std::min(KmerPass<Limbs>::samples_for(capacity) * passes, reads.kmers());

  const auto count_stage = [&](const KmerRange<Limbs>& stage) {
    const auto sample = sorted_sample<Limbs>(reads, job, stage, samples, workspace);
    const u64 samples_per_pass = divide_up(std::max(samples, sample.size()), passes);
    RangePlanner<Limbs> planner(sample, stage);
    for (u64 share = samples_per_pass; !planner.done();) {
      const auto cut = planner.next(share);
      const KmerPass<Limbs> pass(reads, job, cut.range, {cut.sample.begin(), cut.sample.end()},
                                 capacity, workspace);
      share = pass.overflowed() ? cut.sample.size() / 2 : samples_per_pass;
      if (share == 0) {
        throw Error(ErrorCode::out_of_memory,
                    "the memory limit is too small to count these k-mers");
      }
      if (pass.overflowed()) continue;
      pass.count(sink);
      planner.pass(cut);
    }
  };

  // The sample of many passes over long k-mers would outgrow the memory, so it is drawn in stages.
  const u64 stages =
      divide_up(samples * sizeof(Record<Limbs>), std::max(memory / 8, least_sample_bytes));
  const KmerRange<Limbs> whole = range_of<Limbs>(job);
  if (stages == 1) return count_stage(whole);
  const auto outline =
      sorted_sample<Limbs>(reads, job, whole, samples_per_stage * stages, workspace);
  for (RangePlanner<Limbs> planner(outline, whole); !planner.done();) {
    const auto stage = planner.next(samples_per_stage);
    count_stage(stage.range);
    planner.pass(stage);
  }
}

}  // namespace

u64 pass_capacity(unsigned k, u64 memory) {
  // For each k-mer: itself, a quarter more for the threads, and the rest for runs and waves.
  const u64 kmer_bytes = 2 + 11 * kmer_limbs(k);
  const u64 one_thread_buffers = (64 << 10) * kmer_limbs(k);
  return (memory - std::min(memory, one_thread_buffers)) / kmer_bytes;
}

void count_on_cpu(const PackedReads& reads, const KmerJob& job, u64 memory,
                  const cpu::HostWorkspace& workspace, const KmerCounter::Sink& sink) {
  if (reads.kmers() == 0) return;
  const u64 chosen = std::max(reads.kmers() / passes_by_choice, smallest_pass_by_choice);
  const u64 capacity = std::min({pass_capacity(job.k, memory), chosen, reads.kmers()});
  with_limbs(job.k, [&](auto limbs) {
    count_in_passes<limbs()>(reads, job, std::max<u64>(capacity, 1), memory, workspace, sink);
  });
}

std::vector<Record<1>> sample_first_limbs(const PackedReads& reads, const KmerJob& job, u64 size,
                                          const cpu::HostWorkspace& workspace) {
  std::vector<Record<1>> firsts;
  with_limbs(job.k, [&](auto limbs) {
    for (const auto& kmer :
         sorted_sample<limbs()>(reads, job, range_of<limbs()>(job), size, workspace)) {
      firsts.push_back({{kmer.limbs[0]}});
    }
  });
  return firsts;
}

}  // namespace lexrow::kmers
