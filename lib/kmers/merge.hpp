// Merges runs of k-mers, in bounded memory and on all threads. The runs have one k, and are listed
// table by table.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include <lexrow/kmers.hpp>

#include "kmers/count_filter.hpp"
#include "kmers/runs.hpp"

namespace lexrow::kmers {

struct MergeWorkspace {
  base::ThreadPool& pool;
  base::Scratch& scratch;
  u64 memory;  ///< It takes more only if that leaves no room for a few k-mers of each run.
};

/// A k-mer's count in one table that holds it.
struct Holding {
  u32 table;
  u64 count;
};

/// Distinct k-mers in rising order, each with the tables that hold it, in their order.
class HoldingBatch {
 public:
  /// Each "count" of the batch is the place of a k-mer's holdings times 2^32, plus their number.
  HoldingBatch(const KmerBatch& batch, const Holding* holdings)
      : batch_(batch), holdings_(holdings) {}

  [[nodiscard]] u64 size() const { return batch_.counts.size(); }
  [[nodiscard]] std::span<const u64> kmers() const { return batch_.kmers; }
  [[nodiscard]] std::span<const Holding> operator[](u64 i) const {
    return {holdings_ + (batch_.counts[i] >> 32), static_cast<u32>(batch_.counts[i])};
  }

 private:
  KmerBatch batch_;
  const Holding* holdings_;
};

/// A k-mer is wanted if so many tables hold it with a count within the bounds.
struct HoldingRule {
  CountBounds bounds{};
  u64 fewest = 1;
  u64 most = ~u64{0};
};

using HoldingSink = std::function<void(const HoldingBatch&)>;

/// Passes the sum of the runs to `sink`.
void merge_runs(std::span<const KmerRun> runs, const MergeWorkspace& workspace,
                const KmerCounter::Sink& sink);

/// Passes on the combination of the tables, some of which may have no run. `counts` is not
/// `automatic`.
void combine_runs(std::span<const KmerRun> runs, u32 tables, SetOperation operation,
                  CountRule counts, const MergeWorkspace& workspace, const KmerCounter::Sink& sink);

/// For tables i <= j, entry `i * tables + j` is the number of k-mers that both hold with a count
/// within the bounds.
std::vector<u64> count_shared(std::span<const KmerRun> runs, u32 tables, CountBounds bounds,
                              const MergeWorkspace& workspace);

void list_holdings(std::span<const KmerRun> runs, const HoldingRule& rule,
                   const MergeWorkspace& workspace, const HoldingSink& sink);

}  // namespace lexrow::kmers
