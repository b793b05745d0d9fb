#include <cub/device/device_radix_sort.cuh>

#include "cuda/launch.cuh"
#include "cuda/rows/radix_rows.hpp"

namespace lexrow::cuda {
namespace {

/// Bytes are widened, which spares two instantiations of CUB's sort.
using Key = u16;

// A thread starts all its loads before its first store.
constexpr u32 per_thread = 8;

Grid grid_over(u64 count) { return grid_for(divide_up(count, per_thread)); }

__device__ u64 own_index(u32 step) {
  return (u64{blockIdx.x} * per_thread + step) * blockDim.x + threadIdx.x;
}

/// `columns` is null in a value sort.
template <class Value>
__global__ void encode_row(Batch row, jobs::KeyCodec<Value> codec, Key* keys, u32* columns) {
  const auto* input = reinterpret_cast<const Value*>(row.input.values);
  Value values[per_thread];
#pragma unroll
  for (u32 i = 0; i < per_thread; ++i) values[i] = input[min(own_index(i), row.columns - 1)];
#pragma unroll
  for (u32 i = 0; i < per_thread; ++i) {
    if (own_index(i) >= row.columns) return;
    keys[own_index(i)] = codec.encode_folded(values[i]);
    if (columns) columns[own_index(i)] = own_index(i);
  }
}

template <class Value>
__global__ void decode_row(Batch row, jobs::KeyCodec<Value> codec, const Key* keys,
                           const u32* columns) {
  const auto* input = reinterpret_cast<const Value*>(row.input.values);
  auto* sorted = reinterpret_cast<Value*>(row.output.values);
  u32 own_keys[per_thread]{};
  u32 own_columns[per_thread]{};
#pragma unroll
  for (u32 i = 0; i < per_thread; ++i) {
    if (sorted) own_keys[i] = keys[min(own_index(i), row.kept - 1)];
    if (columns) own_columns[i] = columns[min(own_index(i), row.kept - 1)];
  }
#pragma unroll
  for (u32 i = 0; i < per_thread; ++i) {
    if (own_index(i) >= row.kept) return;
    if (columns) row.output.order.set(own_index(i), own_columns[i]);
    if (!sorted) continue;
    const Value value = codec.decode(own_keys[i]);
    sorted[own_index(i)] = columns && codec.is_folded(value) ? input[own_columns[i]] : value;
  }
}

template <class Value>
void sort_values(const Batch& row, const Workspace& workspace) {
  jobs::KeyCodec<Value> codec(row.type, row.descending, row.nan_first);
  if (!row.indexed()) codec.stop_folding();
  constexpr u32 bits = 8 * sizeof(Value);
  const u32 count = row.columns;
  const Buffer<Key> key_buffers[] = {workspace.take<Key>(count), workspace.take<Key>(count)};
  const u32 indices = row.indexed() ? count : 0;
  const Buffer<u32> column_buffers[] = {workspace.take<u32>(indices), workspace.take<u32>(indices)};
  cub::DoubleBuffer<Key> keys(key_buffers[0].data(), key_buffers[1].data());
  cub::DoubleBuffer<u32> columns(column_buffers[0].data(), column_buffers[1].data());

  launch(workspace, encode_row<Value>, grid_over(count), row, codec, keys.Current(),
         columns.Current());
  run_cub(workspace, [&](void* storage, std::size_t& bytes) {
    return row.indexed() ? cub::DeviceRadixSort::SortPairs(storage, bytes, keys, columns, count, 0,
                                                           bits, workspace.stream)
                         : cub::DeviceRadixSort::SortKeys(storage, bytes, keys, count, 0, bits,
                                                          workspace.stream);
  });
  launch(workspace, decode_row<Value>, grid_over(row.kept), row, codec, keys.Current(),
         columns.Current());
}

}  // namespace

void radix_sort_row(const Batch& row, const Workspace& workspace) {
  (row.value_bytes() == 1 ? sort_values<u8> : sort_values<u16>)(row, workspace);
}

}  // namespace lexrow::cuda
