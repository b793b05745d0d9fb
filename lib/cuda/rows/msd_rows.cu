#include <bit>

#include "cuda/rows/msd_rows.hpp"
#include "cuda/sort/msd_sort.cuh"

namespace lexrow::cuda {
namespace {

/// The source and the sink for a row. In an argsort, an item's column fills the top of its last
/// part, so that the copies of a key spread evenly over the range up to the next.
template <class Value, bool Indexed>
struct RowItems {
  static constexpr int parts = sizeof(Value) / 4 + (Indexed ? 1 : 0);
  using Item = block::Item<parts>;
  using Number = typename Item::Number;
  static constexpr u32 column_bits = Indexed ? 32 : 0;

  jobs::KeyCodec<Value> codec;
  const Value* input;
  Value* sorted;
  jobs::Indices order;
  u32 kept;
  u32 column_shift;

  __device__ Item operator()(u32 column) const {
    const Value value = __ldg(input + column);
    const Number key = Indexed ? codec.encode_folded(value) : codec.encode(value);
    return Item::of(key << column_bits | (Indexed ? column << column_shift : 0));
  }

  __device__ void operator()(u32 rank, const Item& item, const Item& /*before*/) const {
    if (rank >= kept) return;
    const u32 column = item.part[0] >> column_shift;
    if (Indexed) order.set(rank, column);
    if (sorted == nullptr) return;
    // An argsort's keys forget the bits of zeros and NaNs.
    const Value value = codec.decode(item.number() >> column_bits);
    sorted[rank] = Indexed && codec.is_folded(value) ? input[column] : value;
  }
};

template <class Value, bool Indexed>
void sort_items(const Batch& row, const Workspace& workspace) {
  const auto count = static_cast<u32>(row.columns);
  const RowItems<Value, Indexed> items{{row.type, row.descending, row.nan_first},
                                       reinterpret_cast<const Value*>(row.input.values),
                                       reinterpret_cast<Value*>(row.output.values),
                                       row.output.order,
                                       static_cast<u32>(row.kept),
                                       static_cast<u32>(std::countl_zero(count - 1))};
  const sort::Budget budget{lone_row_scratch(row) * 63 / 64, true};
  sort::sort_leaves(sort::partition(items, count, budget, workspace), items, workspace);
}

}  // namespace

void msd_sort_row(const Batch& row, const Workspace& workspace) {
  const auto sort = row.value_bytes() == 8 ? sort_items<u64, true>
                    : row.indexed()        ? sort_items<u32, true>
                                           : sort_items<u32, false>;
  sort(row, workspace);
}

}  // namespace lexrow::cuda
