// The operations on columns, on a GPU.
#include "columns/groups.hpp"
#include "columns/members.hpp"
#include "columns/merge.hpp"
#include "columns/order.hpp"
#include "columns/prefixes.hpp"
#include "columns/search.hpp"
#include "cuda/primitives.cuh"

namespace lexrow {
namespace cuda {

/// A thread for each query. The other warps of its multiprocessor hide its cache misses.
void look_up(const columns::Searcher& searcher, const Workspace& workspace) {
  for_each(workspace, searcher.count(), [=] __device__(u64 i) {
    columns::Probe probe = searcher.start(i);
    searcher.narrow(probe);
    while (probe.size > 0) searcher.step(probe);
    searcher.places.set(probe.slot, probe.low);
  });
}

}  // namespace cuda

void jobs::OrderJob::run(const cuda::Workspace& workspace) const {
  columns::order_table(cuda::Primitives{workspace}, *this);
}

void jobs::RankJob::run(const cuda::Workspace& workspace) const {
  columns::rank_table(cuda::Primitives{workspace}, *this);
}

void jobs::DistinctJob::run(const cuda::Workspace& workspace) const {
  columns::list_distinct(cuda::Primitives{workspace}, *this);
}

void jobs::GroupJob::run(const cuda::Workspace& workspace) const {
  columns::group_table(cuda::Primitives{workspace}, *this);
}

void jobs::SortedJob::run(const cuda::Workspace& workspace) const {
  columns::check_order(cuda::Primitives{workspace}, *this);
}

void jobs::MemberJob::run(const cuda::Workspace& workspace) const {
  columns::find_members(cuda::Primitives{workspace}, *this);
}

void jobs::PrefixJob::run(const cuda::Workspace& workspace) const {
  columns::find_prefixes(cuda::Primitives{workspace}, *this);
}

void jobs::MergeJob::run(const cuda::Workspace& workspace) const {
  columns::merge_tables(cuda::Primitives{workspace}, *this);
}

void jobs::SearchJob::run(const cuda::Workspace& workspace) const {
  columns::search_table(cuda::Primitives{workspace}, *this);
}

}  // namespace lexrow
