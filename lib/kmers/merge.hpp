// Merges runs of k-mers, in bounded memory and on all threads. The runs have one k, and are listed
// table by table.
#pragma once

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

}  // namespace lexrow::kmers
