#include "cpu/rows/presorted.hpp"

#include <algorithm>
#include <atomic>

#include "cpu/rows/plan.hpp"
#include "cpu/rows/row.hpp"
#include "cpu/rows/scan_kernels.hpp"
#include "cpu/rows/tuning.hpp"

namespace lexrow::cpu::rows {
namespace {

/// Calls `function(row, begin, end)` for the columns that hold the job's values `first` to `last`.
template <class Key, class Function>
void for_columns(const jobs::RowJob& job, u64 first, u64 last, const Function& function) {
  for (u64 index = first_row_from(job, first + 1) - 1; first < last; ++index) {
    const Row row = row_of<Key>(job, index);
    const u64 start = job.offsets ? job.offsets[index] - job.offsets[0] : index * job.columns;
    const u64 end = std::min(row.length, last - start);
    if (first - start < end) function(row, first - start, end);
    first = start + end;
  }
}

template <class Key>
void write_in_order(const Row row, u64 begin, u64 end, bool reversed) {
  const u64 base = reversed ? row.length - 1 : 0;
  const u64 step = reversed ? -1 : 1;
  // The loop is compiled once for each width of index.
  const auto write = [=]<class Index>(Index) {
    const jobs::Indices order{row.order.data, sizeof(Index)};
    for (u64 i = begin; i < end; ++i) order.set(i, base + i * step);
  };
  row.order.width == 4 ? write(u32{}) : write(u64{});
  for (u64 i = begin; row.output && i < end; ++i) row.write_value<Key>(i, base + i * step);
}

template <class Key>
bool write_if_presorted(const jobs::RowJob& job, const HostWorkspace& workspace) {
  const jobs::KeyCodec<Key> codec(job.type, job.descending, job.nan_first);
  const auto count_falls = scan_kernels_for<Key>(workspace.instruction_set).count_falls;
  std::atomic<bool> falls = false;
  std::atomic<bool> rises = false;  // Or ties.
  const auto inspect = [&](u64 first, u64 last, unsigned /*thread*/) {
    if (falls && rises) return;
    for_columns<Key>(job, first, last, [&](const Row& row, u64 begin, u64 end) {
      const u64 pairs = std::min(end, row.length - 1) - begin;
      const u8* const values = row.input + begin * sizeof(Key);
      const u64 count = count_falls(codec, values, values + sizeof(Key), pairs);
      if (count > 0 && !falls) falls = true;
      if (count < pairs && !rises) rises = true;
    });
  };
  inspect(0, std::min(job.values(), scan_block), 0);
  if (falls && rises) return false;
  workspace.pool.for_ranges(job.values(), largest_task, inspect);
  if (falls && rises) return false;

  workspace.pool.for_ranges(
      job.values(), largest_task, [&](u64 first, u64 last, unsigned /*thread*/) {
        for_columns<Key>(job, first, last, [&](const Row& row, u64 begin, u64 end) {
          write_in_order<Key>(row, begin, end, falls);
        });
      });
  return true;
}

}  // namespace

bool write_if_presorted(const jobs::RowJob& job, const HostWorkspace& workspace) {
  if (!job.order || job.kept < job.columns || job.columns < shortest_presorted_row) return false;
  bool written = false;
  jobs::with_key_type(job.type,
                      [&]<class Key>(Key) { written = write_if_presorted<Key>(job, workspace); });
  return written;
}

}  // namespace lexrow::cpu::rows
