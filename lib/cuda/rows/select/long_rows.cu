// Selection from rows that a block streams through, usually in one read.
#include "cuda/rows/format.cuh"
#include "cuda/rows/select/stretch.cuh"

namespace lexrow::cuda {
namespace {

struct SelectJob {
  Batch batch;
  SelectPlan plan;
  Arrays to;
};

template <class Format>
__global__ __launch_bounds__(1024) void select_long_kernel(const __grid_constant__ SelectJob job,
                                                           const __grid_constant__ Format format) {
  using Value = typename Format::Value;
  extern __shared__ uint4 shared[];
  const auto& [batch, plan, to] = job;
  const u32 blocks_per_row = plan.stretches * plan.bands;
  const Row row = batch[blockIdx.x / blocks_per_row];
  const u32 stretch = blockIdx.x % blocks_per_row % plan.stretches;
  const u32 band = blockIdx.x % blocks_per_row / plan.stretches;

  const u32 begin = row.size * stretch / plan.stretches;
  const u32 size = row.size * (stretch + 1) / plan.stretches - begin;
  const u32 band_start = band * band_size(blockDim.x);
  const u32 kept = min(u64{size}, batch.kept);
  if (band_start >= kept) return;
  const u32 count = min(band_size(blockDim.x), kept - band_start);

  const Value* values =
      reinterpret_cast<const Value*>(batch.input.values) + row.start_in(batch.input) + begin;
  const u32 selection_bytes =
      block::select_bytes(Format::Item::parts * tuning::select_items, blockDim.x);
  u32* queues = reinterpret_cast<u32*>(reinterpret_cast<u8*>(shared) + selection_bytes);
  const Stretch<Format> source(values, size, plan, format, queues);
  const auto* found = block::Selection(source, shared).find(plan.first_rank + band_start, count);

  const u64 place = stretch * batch.kept + band_start;
  Value* sorted = reinterpret_cast<Value*>(to.values) + row.values_in(to) + place;
  const jobs::Indices order = to.order + (row.order_in(to) + place);
  const jobs::Indices columns = batch.input.order + row.order_in(batch.input);
  for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
    const u32 column = begin + Format::column(found[i]);
    if (order) order.set(i, columns ? columns[column] : column);
    if (to.values) sorted[i] = format.value(found[i], values, size);
  }
}

}  // namespace

void select_from_long_rows(const Batch& batch, const SelectPlan& plan, const Arrays& to,
                           const Workspace& workspace) {
  jobs::with_key_type(batch.type, [&]<class Key>(Key) {
    using Format = KeyFormat<Key, 4>;
    const Grid grid{batch.rows * plan.stretches * plan.bands, plan.threads,
                    long_row_shared_bytes(sizeof(Key), plan.threads)};
    launch(workspace, select_long_kernel<Format>, grid, SelectJob{batch, plan, to}, Format(batch));
  });
}

}  // namespace lexrow::cuda
