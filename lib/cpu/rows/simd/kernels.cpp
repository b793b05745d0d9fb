// Compiled once for each instruction set, with LEXROW_SET as its name.
#include "cpu/rows/kernels.hpp"

#include "cpu/rows/simd/batches.hpp"
#include "cpu/rows/simd/items.hpp"
#include "cpu/rows/simd/partition.hpp"

namespace lexrow::cpu::rows {

template <InstructionSet set, class Key, class Item>
Kernels<Key, Item> compiled_kernels() {
  using namespace LEXROW_SET;
  Kernels<Key, Item> kernels{
      .sort = {lanes<Item>, sort_item_batches<Item>, partition<Item>},
      .key_range = key_range<Key>,
      .pack = pack<Key, Item>,
      .pack_rows = pack_rows<Key, Item>,
      .find_tie = find_tie<Item>,
      .write_order = write_order<Item>,
  };
  if constexpr (sizeof(Item) == (sizeof(Key) == 8 ? 8 : 4)) {
    kernels.encode = encode<Key, Item>;
    kernels.decode = decode<Key, Item>;
  }
  if constexpr (sizeof(Key) > 1) {
    kernels.value_lanes = lanes<Key>;
    kernels.sort_value_batches = sort_value_batches<Key>;
  }
  return kernels;
}

constexpr InstructionSet this_set = InstructionSet::LEXROW_SET;
template Kernels<u8, i32> compiled_kernels<this_set>();
template Kernels<u8, i64> compiled_kernels<this_set>();
template Kernels<u16, i32> compiled_kernels<this_set>();
template Kernels<u16, i64> compiled_kernels<this_set>();
template Kernels<u32, i32> compiled_kernels<this_set>();
template Kernels<u32, i64> compiled_kernels<this_set>();
template Kernels<u64, i32> compiled_kernels<this_set>();
template Kernels<u64, i64> compiled_kernels<this_set>();

}  // namespace lexrow::cpu::rows
