// A batch of searches takes its steps in turn, so that their cache misses overlap.
#include "cpu/look_up.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace lexrow::cpu {
namespace {

using columns::Probe;
using columns::Searcher;
using Layout = jobs::Table::Layout;

constexpr u64 batch_size = 128;
constexpr u64 queries_per_task = 32 * batch_size;

/// Asks for the first column's value in the middle of each probe. Each array that leads to it costs
/// a miss of its own, so each gets a loop. GCC drops a call that only prefetches unless it is
/// inlined early.
[[gnu::always_inline]] inline void prefetch_middles(const columns::Rows& table,
                                                    std::span<const Probe> probes) {
  const jobs::Table& values = table.first.values;
  if (table.list) {
    for (const Probe& probe : probes) __builtin_prefetch((table.list + probe.middle()).data);
  }
  if (table.first.codes != nullptr) return;
  if (!values.fixed_width()) {
    for (const Probe& probe : probes) {
      __builtin_prefetch((values.offsets + table[probe.middle()]).data);
    }
  }
  for (const Probe& probe : probes) __builtin_prefetch(values[table[probe.middle()]].bytes);
}

void look_up_batch(const Searcher& searcher, u64 first, u64 count) {
  const columns::Directory& directory = searcher.directory;
  std::array<Probe, batch_size> probes;
  if (searcher.queries.list) {
    for (u64 i = 0; i < count; ++i) probes[i] = {.low = searcher.row_of(first + i)};
    prefetch_middles(searcher.queries, std::span(probes).first(count));
  }
  for (u64 i = 0; i < count; ++i) {
    probes[i] = searcher.start(first + i);
    __builtin_prefetch((directory.starts + directory.bucket(probes[i].prefix)).data);
  }

  // A probe that has ended gives up its place in the array. Every step writes a provisional result,
  // which costs less than asking whether it is the last.
  u64 open = 0;
  const auto keep_if_open = [&](const Probe& probe) {
    searcher.places.set(probe.slot, probe.low);
    probes[open] = probe;
    open += probe.size > 0;
  };
  for (Probe probe : std::span(probes).first(count)) {
    searcher.narrow(probe);
    keep_if_open(probe);
  }
  while (open > 0) {
    const std::span stepping = std::span(probes).first(std::exchange(open, 0));
    prefetch_middles(searcher.table, stepping);
    for (Probe probe : stepping) {
      searcher.step(probe);
      keep_if_open(probe);
    }
  }
}

bool is_plain(const columns::Rows& table) {
  return !table.list && table.first.codes == nullptr && table.first.validity == nullptr;
}

/// With `Plain`, restating what the caller has checked lets the compiler drop those tests.
template <bool Plain, Layout TableLayout = Layout::strided>
[[gnu::flatten]] void look_up_range(const Searcher& given, u64 begin, u64 end) {
  Searcher searcher = given;
  if constexpr (Plain) {
    searcher.table.list = {};
    searcher.table.first.codes = searcher.table.first.validity = nullptr;
    searcher.table.first.values.layout = TableLayout;
  }
  for (u64 first = begin; first < end; first += batch_size) {
    look_up_batch(searcher, first, std::min(batch_size, end - first));
  }
}

}  // namespace

void look_up(const Searcher& searcher, const HostWorkspace& workspace) {
  const auto range = !is_plain(searcher.table) ? look_up_range<false>
                     : searcher.table.first.values.fixed_width()
                         ? look_up_range<true>
                         : look_up_range<true, Layout::strings>;
  workspace.pool.for_ranges(searcher.count(), queries_per_task,
                            [&](u64 begin, u64 end, unsigned) { range(searcher, begin, end); });
}

}  // namespace lexrow::cpu
