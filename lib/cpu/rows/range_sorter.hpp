#pragma once

#include <algorithm>
#include <numeric>
#include <span>

#include "base/scratch.hpp"
#include "cpu/rows/item_sorter.hpp"
#include "cpu/rows/plan.hpp"
#include "cpu/rows/row_coder.hpp"
#include "cpu/rows/tuning.hpp"
#include "jobs/row_job.hpp"

namespace lexrow::cpu::rows {

/// Sorts ranges of rows on one thread, and skips the rows that threads share.
template <class Key, class Item>
class RangeSorter {
 public:
  using Coder = RowCoder<Key, Item>;

  RangeSorter(const jobs::RowJob& job, const RowPlan& plan, const Coder& coder,
              base::Scratch& scratch)
      : job_(job),
        plan_(plan),
        coder_(coder),
        lanes_(coder.kernels().sort.lanes),
        capacity_(group_capacity(plan, lanes_)),
        sorter_(coder.kernels().sort, scratch, plan.longest_unshared, plan.batch_columns),
        items_(scratch.take<Item>(plan.items_in_output ? 0 : capacity_)),
        columns_(scratch.take<u8>(plan.packs_groups ? capacity_ : 0)) {
    for (u64 row = 0; row < columns_.size(); row += job.columns) {
      std::iota(&columns_[row], &columns_[row] + job.columns, 0);
    }
  }

  static u64 scratch_bytes(const RowPlan& plan, u64 lanes) {
    return ItemSorter<Item>::scratch_bytes(lanes, plan.longest_unshared, plan.batch_columns) +
           group_capacity(plan, lanes) *
               ((plan.items_in_output ? 0 : sizeof(Item)) + (plan.packs_groups ? 1 : 0));
  }

  void sort(u64 begin, u64 end) {
    begin += sort_value_batches(begin, end);
    while (begin < end) {
      const u64 middle = end_of_group(begin, end);
      sort_group(begin, middle);
      begin = middle;
    }
  }

 private:
  static u64 group_capacity(const RowPlan& plan, u64 lanes) {
    const u64 batch = lanes * plan.batch_columns;
    const u64 wanted = batch > 0 ? round_up(group_items, batch) : group_items;
    return std::min(plan.values, std::max(wanted, plan.longest_unshared));
  }

  /// The fast path, from input to output in one pass. Returns the number of rows that it sorted.
  u64 sort_value_batches(u64 begin, u64 end) {
    const u64 lanes = coder_.kernels().value_lanes;
    if (job_.order || !job_.ranks.empty() || plan_.batch_columns == 0 || lanes == 0) return 0;
    const u64 rows = (end - begin) / lanes * lanes;
    const Row first = row_of<Key>(job_, begin);
    coder_.kernels().sort_value_batches(
        {first.input, job_.input_stride * sizeof(Key), first.output,
         job_.output_stride * sizeof(Key), rows, job_.columns, job_.kept, sorter_.network()},
        coder_.codec());
    return rows;
  }

  [[nodiscard]] u64 end_of_group(u64 begin, u64 end) const {
    if (!job_.offsets) return std::min(end, begin + capacity_ / job_.columns);
    const u64 limit = job_.offsets[begin] + capacity_;
    u64 row = begin + 1;
    while (row < end && job_.offsets[row + 1] <= limit) ++row;
    return row;
  }

  /// Calls `function(row, items)` for the rows of a group that are this thread's to sort.
  template <class Function>
  void for_rows(u64 begin, u64 end, const Function& function) const {
    u64 used = 0;
    for (u64 index = begin; index < end; ++index) {
      const Row row = row_of<Key>(job_, index);
      if (row.length == 0 || row.length >= plan_.shared_length) continue;
      function(row, plan_.items_in_output ? reinterpret_cast<Item*>(row.output) : &items_[used]);
      used += row.length;
    }
  }

  void sort_group(u64 begin, u64 end) {
    const bool false_ties = make_items(begin, end);
    sort_items(begin, end);
    if (plan_.packs_groups && job_.kept == job_.columns && !job_.output) {
      return write_whole_order(begin, end, false_ties);
    }
    for_rows(begin, end, [&](const Row& row, Item* items) {
      if (false_ties) coder_.settle_ties(row, Coder::contenders(row, items), sorter_);
      coder_.write_results(row, items, 0, row.kept);
    });
  }

  /// Returns whether the items may have false ties.
  bool make_items(u64 begin, u64 end) {
    if (plan_.packs_groups) {
      return coder_.pack_short_rows(row_of<Key>(job_, begin), columns_.data(),
                                    items_of(begin, end));
    }
    bool false_ties = false;
    for_rows(begin, end, [&](const Row& row, Item* items) {
      const Packing<Key> packing = Coder::packing(row, coder_.key_range(row, 0, row.length));
      false_ties |= packing.dropped_bits > 0;
      coder_.make_items(row, packing, 0, row.length, items);
    });
    return false_ties;
  }

  void sort_items(u64 begin, u64 end) {
    const bool batched = !plan_.items_in_output && plan_.batch_columns > 0;
    const u64 rows = batched ? (end - begin) / lanes_ * lanes_ : 0;
    if (rows > 0) {
      auto* const bytes = reinterpret_cast<u8*>(items_.data());
      const u64 pitch = job_.columns * sizeof(Item);
      coder_.kernels().sort.sort_batches(
          {bytes, pitch, bytes, pitch, rows, job_.columns, job_.columns, sorter_.network()});
    }
    for_rows(begin + rows, end, [&](const Row& row, Item* items) {
      sorter_.add(coder_.to_sort(row, items + rows * job_.columns));
    });
    sorter_.finish();
  }

  /// Visits only the rows that have ties, and then writes the order of all at once.
  void write_whole_order(u64 begin, u64 end, bool false_ties) {
    const Row first = row_of<Key>(job_, begin);
    const std::span<Item> items = items_of(begin, end);
    for (u64 at = 0;
         false_ties && (at += coder_.find_tie(first, items.subspan(at))) < items.size();) {
      const u64 row = at / job_.columns;
      coder_.settle_ties(row_of<Key>(job_, begin + row),
                         items.subspan(row * job_.columns, job_.columns), sorter_);
      at = (row + 1) * job_.columns;
    }
    coder_.write_results(first, items.data(), 0, items.size());
  }

  [[nodiscard]] std::span<Item> items_of(u64 begin, u64 end) const {
    return items_.span().first((end - begin) * job_.columns);
  }

  const jobs::RowJob& job_;
  const RowPlan& plan_;
  const Coder& coder_;
  u64 lanes_;
  u64 capacity_;  // In items. Only a shared row is longer, and it is a group of its own.
  ItemSorter<Item> sorter_;
  base::Buffer<Item> items_;
  base::Buffer<u8> columns_;  // Of each item of a group that is packed at once.
};

}  // namespace lexrow::cpu::rows
