// Reads that repeat their k-mers are condensed first, so that each distinct k-mer is sorted once.
// Other text, such as an assembly, is faster to sort as it is.
#include "kmers/count/on_cpu.hpp"

#include <algorithm>

#include "kmers/count/condense.hpp"
#include "kmers/count/range_counter.hpp"
#include "kmers/count/text_source.hpp"

namespace lexrow::kmers {
namespace {

template <unsigned Limbs>
KmerRange<Limbs> range_of(const KmerJob& job) {
  KmerRange<Limbs> range{.lowest = {{job.lowest}}};
  range.highest.limbs.fill(~u64{0});
  range.highest.limbs[0] = job.highest;
  return range;
}

u64 shelf_room(const PackedReads& reads) {
  return 1 + tuning::shelved_per_letter * PackedBlock::letters * reads.blocks();
}

/// Passes are fewer with the memory that a large store would hold.
RangeTask settle(PageStore& store, const KmerJob& job, u64 shelved, u64 memory,
                 const cpu::HostWorkspace& workspace, const KmerCounter::Sink& sink) {
  store.settle(memory / 4);
  const u64 left = std::min(memory - store.held_bytes(), workspace.scratch.available());
  return {job.k, store, left, shelved, workspace, sink};
}

template <unsigned Limbs, unsigned Wide = Limbs>
void count_chains(const Chains& chains, const KmerJob& job, const RangeTask& task) {
  if constexpr (Wide == Limbs) {
    if (Weight::limbs(job.k) > Limbs) return count_chains<Limbs, Limbs + 1>(chains, job, task);
  }
  RangeCounter<Wide>(task).count(ChainSource<Limbs, Wide>(chains, task.store, job),
                                 range_of<Wide>(job));
}

}  // namespace

void count_on_cpu(PackedReads& reads, const KmerJob& job, CountFilter& filter, u64 memory,
                  const cpu::HostWorkspace& workspace, const KmerCounter::Sink& sink) {
  const u64 shelved = shelf_room(reads);
  const auto settled = [&] { return settle(reads.store(), job, shelved, memory, workspace, sink); };
  const bool condenses = condensing_pays(reads, job, filter.bounds(), memory / 2, workspace);
  with_limbs(job.k, [&](auto limbs) {
    if (condenses) {
      const Chains chains = condense(reads, job, filter, memory / 2, workspace);
      count_chains<limbs()>(chains, job, settled());
    } else {
      const TextSource<limbs()> text(reads, job, workspace.instruction_set);
      RangeCounter<limbs()>(settled()).count(text, range_of<limbs()>(job));
    }
  });
}

void count_range_on_cpu(PackedReads& reads, const KmerJob& job, u64 memory,
                        const cpu::HostWorkspace& workspace, const KmerCounter::Sink& sink) {
  with_limbs(job.k, [&](auto limbs) {
    RangeCounter<limbs()>(settle(reads.store(), job, shelf_room(reads), memory, workspace, sink))
        .count(TextSource<limbs()>(reads, job, workspace.instruction_set), range_of<limbs()>(job));
  });
}

std::vector<Record<1>> sample_first_limbs(const PackedReads& reads, const KmerJob& job, u64 size,
                                          const cpu::HostWorkspace& workspace) {
  std::vector<Record<1>> firsts;
  with_limbs(job.k, [&](auto limbs) {
    const TextSource<limbs()> text(reads, job, workspace.instruction_set);
    for (const auto& kmer : sorted_sample(text, range_of<limbs()>(job), size, workspace)) {
      firsts.push_back({{kmer.limbs[0]}});
    }
  });
  return firsts;
}

}  // namespace lexrow::kmers
