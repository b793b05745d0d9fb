#include "kmers/count/condense.hpp"

#include <atomic>
#include <optional>

#include "kmers/count/bin_counter.hpp"
#include "kmers/count/trial.hpp"

namespace lexrow::kmers {
namespace {

/// A bin should fill this many pages of each thread, and each thread should get several bins.
constexpr u64 pages_per_hand = 4;
constexpr u64 bins_per_thread = 4;

std::vector<Pile> fill_bins(PackedReads& reads, const KmerJob& job, const SuperKmerShape& shape,
                            u64 memory, const cpu::Team& team, InstructionSet instruction_set) {
  const u64 all_hands = team.size() * Dealer::bytes_per_hand(reads.store());
  // A k-mer takes about a byte.
  const u64 wanted =
      std::max(reads.kmers() / std::max(pages_per_hand * all_hands, tuning::bin_bytes),
               bins_per_thread * team.size());
  Dealer bins(reads.store(), std::min({wanted, tuning::most_bins, memory / all_hands}), team);
  reads.consume(team, [&](const PackedBlock& block, unsigned member) {
    deal_super_kmers(block, shape, job.canonical, bins, member, instruction_set);
  });
  return std::move(bins).finish();
}

template <unsigned Limbs>
u64 count_bins(const std::vector<Pile>& bins, const typename BinCounter<Limbs>::Task& task,
               u64 memory, const cpu::Team& team) {
  std::vector<std::optional<BinCounter<Limbs>>> counters(team.size());
  std::atomic<u64> records = 0;
  team.for_each(bins.size(), [&](u64 bin, unsigned member) {
    if (!counters[member]) {
      counters[member].emplace(task, member, memory / team.size(), team.scratch());
    }
    records += counters[member]->count(bins[bin]);
  });
  return records;
}

}  // namespace

bool condensing_pays(const PackedReads& reads, const KmerJob& job, CountBounds bounds, u64 memory,
                     const cpu::HostWorkspace& workspace) {
  if (job.k < tuning::shortest_condensed || reads.kmers() < tuning::fewest_condensed ||
      memory < tuning::thread_memory) {
    return false;
  }
  const std::optional<Trial> trial = run_trial(reads, job, bounds, workspace);
  if (!trial) return true;
  return trial->kmers * tuning::bin_cost + trial->distinct * tuning::distinct_cost +
             trial->wanted * tuning::kept_cost <
         trial->kmers * tuning::pass_cost;
}

Chains condense(PackedReads& reads, const KmerJob& job, CountFilter& filter, u64 memory,
                const cpu::HostWorkspace& workspace) {
  const cpu::Team team(workspace, std::min(memory / tuning::thread_memory,
                                           reads.kmers() / tuning::condensed_per_thread));
  const SuperKmerShape shape(job.k, reads.kmers(), memory / team.size());
  PageStore& store = reads.store();
  memory -= memory / 8;  // For the chains' open pages, and for what is too small to count.

  std::vector<Pile> bins = fill_bins(reads, job, shape, memory, team, workspace.instruction_set);
  std::ranges::sort(bins, std::greater(), std::ranges::size);  // So that the threads end together.
  const u64 largest_bin = bins.front().size() * store.page_bytes();

  Dealer chains(store, 1, team);
  const u64 records = with_limbs(job.k, [&](auto limbs) {
    return count_bins<limbs()>(bins, {job, shape, store, chains, filter, largest_bin}, memory,
                               team);
  });
  return {std::move(std::move(chains).finish().front()), records};
}

}  // namespace lexrow::kmers
