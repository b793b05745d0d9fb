#pragma once

#include "kmers/count/packed_reads.hpp"
#include "kmers/count/scanner.hpp"
#include "kmers/count/source.hpp"
#include "kmers/count/tuning.hpp"

namespace lexrow::kmers {

/// Every k-mer of the reads, as often as it occurs. A chunk is a block.
template <unsigned Limbs>
class TextSource final : public Source<Limbs> {
 public:
  using Kmers = Source<Limbs>::Kmers;

  TextSource(const PackedReads& reads, const KmerJob& job, InstructionSet instruction_set)
      : Source<Limbs>({Weight(false), reads.kmers(), reads.blocks(), PackedBlock::letters + 1,
                       tuning::text_scans, tuning::text_passes}),
        reads_(reads),
        job_(job),
        instruction_set_(instruction_set) {}

  [[nodiscard]] Sieve<Limbs> read(u64 begin, u64 end, Sieve<Limbs> sieve) const override {
    Scanner scanner(job_, sieve.range.lowest.limbs[0], sieve.range.highest.limbs[0],
                    instruction_set_);
    reads_.for_each(begin, end, [&](const PackedBlock& block) { read(scanner, block, sieve); });
    return sieve;
  }

  // It draws places evenly, so many that about `size` of them have a k-mer.
  [[nodiscard]] std::vector<Kmers> draw(const KmerRange<Limbs>& range, u64 size,
                                        const cpu::HostWorkspace& workspace) const override {
    const u64 places = reads_.blocks() * PackedBlock::letters;
    const double share = std::min(static_cast<double>(size) / reads_.kmers(), 1.0);
    const base::Sample draws{std::clamp<u64>(share * places, 1, u64{1} << 32), places};
    std::vector<Kmers> found(workspace.pool.size());
    workspace.pool.for_ranges(draws.size, draws_per_task, [&](u64 i, u64 end, unsigned thread) {
      Scanner scanner(job_, 0, ~u64{0}, instruction_set_);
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
      const bool dense = draws.size >= reads_.blocks();
      while (i < end) {
        index = block_of(i);
        reads_.for_each(index, (dense ? block_of(end - 1) : index) + 1, draw_from);
      }
    });
    return found;
  }

 private:
  static constexpr u64 draws_per_task = 1024;

  // A copy of the sieve, with no weights, stays in registers.
  [[gnu::noinline]] static void read(Scanner& scanner, const PackedBlock& block,
                                     Sieve<Limbs>& sieve) {
    Sieve<Limbs> local = sieve;
    local.weight = Weight(false);
    for (const u16 place : scanner.scan(block)) local.offer(scanner.kmer<Limbs>(place));
    sieve = local;
  }

  const PackedReads& reads_;
  KmerJob job_;
  InstructionSet instruction_set_;
};

}  // namespace lexrow::kmers
