// The operations on columns, on a GPU.
#include "columns/job.hpp"
#include "cuda/primitives.cuh"

namespace lexrow::cuda {

/// A thread for each query. The other warps of its multiprocessor hide its cache misses.
void look_up(const columns::Searcher& searcher, const Workspace& workspace) {
  for_each(workspace, searcher.count(), [=] __device__(u64 i) {
    columns::Probe probe = searcher.start(i);
    searcher.narrow(probe);
    while (probe.size > 0) searcher.step(probe);
    searcher.places.set(probe.slot, probe.low);
  });
}

}  // namespace lexrow::cuda

void lexrow::jobs::ColumnJob::run(const cuda::Workspace& workspace) const {
  columns::run_job(cuda::Primitives{workspace}, *this);
}
