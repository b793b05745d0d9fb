// Turns a row into items whose rising order is the order asked for, and sorted items into results.
//
// In a value sort an item is a key. In an argsort it is a key above a column, which makes the sort
// stable. Where the two do not fit, the key counts from the row's least key and loses its low bits.
// The false ties that this makes are settled afterwards.
#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <span>

#include "cpu/rows/item_sorter.hpp"
#include "cpu/rows/kernels.hpp"
#include "cpu/rows/row.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::cpu::rows {

template <class Key, class Item>
class RowCoder {
 public:
  RowCoder(const jobs::RowJob& job, InstructionSet set)
      : kernels_(kernels_for<Key, Item>(set)),
        codec_(job.type, job.descending, job.nan_first),
        ranks_(job.ranks),
        rising_ranks_(ranks_.begin(), ranks_.end()) {
    std::ranges::sort(rising_ranks_);
  }

  [[nodiscard]] const Kernels<Key, Item>& kernels() const { return kernels_; }
  [[nodiscard]] const jobs::KeyCodec<Key>& codec() const { return codec_; }

  /// A range that holds the keys of some columns. It is tight only where that saves bits.
  [[nodiscard]] KeyRange<Key> key_range(const Row& row, u64 begin, u64 end) const {
    if (!row.order || 8 * sizeof(Key) + column_bits(row) <= item_bits) return {0, codec_.ones};
    return kernels_.key_range(codec_, row.input + begin * sizeof(Key), end - begin);
  }

  [[nodiscard]] static Packing<Key> packing(const Row& row, KeyRange<Key> range) {
    if (!row.order) return {};
    const u32 bits = std::bit_width(static_cast<Key>(range.most - range.least)) + column_bits(row);
    return {range.least, std::max(bits, item_bits) - item_bits, column_bits(row)};
  }

  /// Here and below, `items` are those of the whole row.
  void make_items(const Row& row, const Packing<Key>& packing, u64 begin, u64 end,
                  Item* items) const {
    if (row.order) return kernels_.pack(codec_, packing, row.input, begin, end, items);
    if (are_items(row.input, items)) return;
    kernels_.encode(codec_, row.input + begin * sizeof(Key), end - begin, items + begin);
  }

  /// What has to be sorted for the row's results.
  [[nodiscard]] Subarray<Item> to_sort(const Row& row, Item* items) const {
    return {items, row.length, row.kept, ranks_.empty() ? nullptr : &rising_ranks_};
  }

  void write_results(const Row& row, const Item* items, u64 begin, u64 end) const {
    if (!ranks_.empty()) return write_ranks(row, items, begin, end);
    if (!row.order) {
      if (are_items(row.output, items)) return;
      return kernels_.decode(codec_, items + begin, end - begin, row.output + begin * sizeof(Key));
    }
    kernels_.write_order(items + begin, end - begin, column_bits(row), row.order + begin);
    if (row.output) gather_values(row, items, begin, end);
  }

  /// Moves the unsorted items that tie with the last kept one up behind it, because they may yet
  /// overtake it. Returns the items to settle.
  static std::span<Item> contenders(const Row& row, Item* items) {
    const Item last = last_tie(row, items[row.kept - 1]);
    return {items, std::partition(items + row.kept, items + row.length,
                                  [&](Item item) { return item <= last; })};
  }

  /// The largest item that ties with this one.
  static Item last_tie(const Row& row, Item item) { return item | column_mask(row); }

  /// Sorts each run of tied items by the key bits that they lost.
  void settle_ties(const Row& row, std::span<Item> items, ItemSorter<Item>& sorter) const {
    while (true) {
      items = items.subspan(find_tie(row, items));
      if (items.empty()) return;
      const Item last = last_tie(row, items.front());
      const auto end = std::ranges::find_if(items, [&](Item item) { return item > last; });
      settle_run(row, {items.begin(), end}, sorter);
      items = {end, items.end()};
    }
  }

  /// Packs rows that lie back to back, from `first` on, all in the same way.
  /// Returns whether there may be false ties. `columns` holds the column of each value.
  bool pack_short_rows(const Row& first, const u8* columns, std::span<Item> items) const {
    const Packing<Key> shared = packing(first, key_range(first, 0, items.size()));
    kernels_.pack_rows(codec_, shared, first.input, columns, items.size(), items.data());
    return shared.dropped_bits > 0;
  }

  [[nodiscard]] u64 find_tie(const Row& row, std::span<const Item> items) const {
    return kernels_.find_tie(items.data(), items.size(), column_bits(row));
  }

 private:
  static constexpr u32 item_bits = std::numeric_limits<Item>::digits;

  static u32 column_bits(const Row& row) { return std::bit_width(row.length - 1); }
  static Item column_mask(const Row& row) { return (Item{1} << column_bits(row)) - 1; }

  /// Signed integers that are sorted upwards, where they lie, are their own items.
  [[nodiscard]] bool are_items(const void* values, const Item* items) const {
    return values == items && codec_.flip == codec_.sign && codec_.negative_flip == 0;
  }

  static void gather_values(const Row row, const Item* items, u64 begin, u64 end) {
    const Item mask = column_mask(row);
    for (u64 i = begin; i < end; ++i) row.write_value<Key>(i, items[i] & mask);
  }

  void write_ranks(const Row& row, const Item* items, u64 begin, u64 end) const {
    for (u64 i = begin; i < end; ++i) {
      kernels_.decode(codec_, items + ranks_[i], 1, row.output + i * sizeof(Key));
    }
  }

  void settle_run(const Row& row, std::span<Item> run, ItemSorter<Item>& sorter) const {
    const Item mask = column_mask(row);
    const auto key_of = [&](Item item) {
      return codec_.encode_folded(row.bits_at<Key>(item & mask));
    };
    KeyRange<Key> range{codec_.ones, 0};
    for (const Item item : run) {
      const Key key = key_of(item);
      range = {std::min(range.least, key), std::max(range.most, key)};
    }
    if (range.least == range.most && std::ranges::is_sorted(run)) return;

    const auto [least, dropped_bits, shift] = packing(row, range);
    for (Item& item : run) {
      item = static_cast<Item>((key_of(item) - least) >> dropped_bits) << shift | (item & mask);
    }
    sorter.sort_now(run);
    if (dropped_bits > 0) settle_ties(row, run, sorter);
  }

  Kernels<Key, Item> kernels_;
  jobs::KeyCodec<Key> codec_;
  std::span<const std::size_t> ranks_;
  Ranks rising_ranks_;
};

}  // namespace lexrow::cpu::rows
