#include <limits>
#include <type_traits>

#include <cub/device/device_radix_sort.cuh>

#include "cuda/launch.cuh"
#include "cuda/rows/radix_rows.hpp"
#include "cuda/words/key_pointer_pairs.hpp"

namespace lexrow::cuda {
namespace {

/// Bytes are widened, which spares two instantiations of CUB's sort.
template <class Value>
using KeyOf = std::conditional_t<sizeof(Value) == 1, u16, Value>;

// A thread starts all its loads before its first store.
constexpr u32 per_thread = 8;

Grid grid_over(u64 count) { return grid_for(divide_up(count, per_thread)); }

__device__ u64 own_index(u32 step) {
  return (u64{blockIdx.x} * per_thread + step) * blockDim.x + threadIdx.x;
}

/// `columns` is null in a value sort.
template <class Value>
__global__ void encode_row(Batch row, jobs::KeyCodec<Value> codec, KeyOf<Value>* keys,
                           u32* columns) {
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
__global__ void decode_row(Batch row, jobs::KeyCodec<Value> codec, const KeyOf<Value>* keys,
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

/// `row` is a batch of one row.
template <class Value>
void radix_sort_row(const Batch& row, const Workspace& workspace) {
  jobs::KeyCodec<Value> codec(row.type, row.descending, row.nan_first);
  if (!row.indexed()) codec.stop_folding();
  constexpr u32 bits = 8 * sizeof(Value);
  using Key = KeyOf<Value>;
  KeyPointerPairs<Key> pairs(row.columns, workspace);
  const auto columns = [&] { return row.indexed() ? pairs.words.data() : nullptr; };
  launch(workspace, encode_row<Value>, grid_over(row.columns), row, codec, pairs.keys.data(),
         columns());

  // A value sort has no pointers, and uses their array as CUB's second buffer.
  cub::DoubleBuffer<Key> keys(pairs.keys.data(), reinterpret_cast<Key*>(pairs.words.data()));
  if (row.indexed()) {
    sort_pairs(pairs, {0, bits}, workspace);
    keys = {pairs.keys.data(), nullptr};
  } else {
    run_cub(workspace, [&](void* storage, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortKeys(storage, bytes, keys, pairs.size(), 0, bits,
                                            workspace.stream);
    });
  }
  launch(workspace, decode_row<Value>, grid_over(row.kept), row, codec, keys.Current(), columns());
}

}  // namespace

bool can_radix_sort(const Batch& batch, const Workspace& workspace) {
  // Two arrays of pairs or of keys, and CUB's counters.
  const u64 bytes = batch.columns * (batch.indexed() ? 17 : 9) + (64 << 10);
  return !batch.offsets && batch.value_bytes() <= 4 &&
         batch.columns <= std::numeric_limits<u32>::max() && bytes <= workspace.scratch.available();
}

void radix_sort_rows(const Batch& batch, const Workspace& workspace) {
  jobs::with_key_type(batch.type, [&]<class Value>(Value) {
    if constexpr (sizeof(Value) <= 4) {
      for (u64 row = 0; row < batch.rows; ++row)
        radix_sort_row<Value>(batch.slice(row, 1), workspace);
    }
  });
}

}  // namespace lexrow::cuda
