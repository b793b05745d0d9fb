#pragma once

#include <algorithm>
#include <atomic>
#include <numeric>
#include <span>
#include <type_traits>
#include <vector>

#include "cpu/words/sort_words.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

/// The loops that the algorithms of lib/columns are written in. cuda/primitives.cuh has the same.
///
/// Each task copies its function. The compiler then knows that no store changes what that holds.
struct Primitives {
  static constexpr bool counts_small_keys = true;
  static constexpr u64 merge_tile_size = 1 << 13;
  static constexpr u64 most_cached_rows = 1 << 17;
  static constexpr u64 probe_tile_size = 128;
  static constexpr u64 grain = 1 << 14;

  const HostWorkspace& workspace;

  [[nodiscard]] base::Scratch& scratch() const { return workspace.scratch; }

  jobs::WordResult sort(const jobs::WordJob& job) const { return sort_words(job, workspace); }

  /// A copy that the loops can read.
  template <class T>
  [[nodiscard]] base::Buffer<T> upload(std::span<const T> values) const {
    base::Buffer<T> copy = scratch().take<T>(values.size());
    std::uninitialized_copy(values.begin(), values.end(), copy.data());
    return copy;
  }

  /// Calls `function(i)` for each i below `count`. A call handles about `weight` rows.
  template <class Function>
  void for_each(u64 count, const Function& function, u64 weight = 1) const {
    // Left to itself, GCC makes a call for each field of each row.
    const auto loop = [&](u64 begin, u64 end, unsigned) __attribute__((flatten)) {
      const Function own = function;
      for (u64 i = begin; i < end; ++i) own(i);
    };
    workspace.pool.for_ranges(count, divide_up(grain, weight), loop);
  }

  /// Of `function(i)`, in any order.
  template <class Function, class T = std::invoke_result_t<Function, u64>>
  [[nodiscard]] T sum(u64 count, const Function& function) const {
    std::vector<T> sums(divide_up(count, grain));
    workspace.pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned) {
      const Function own = function;
      T total{};
      for (u64 i = begin; i < end; ++i) total = total + own(i);
      sums[begin / grain] = total;
    });
    return std::accumulate(sums.begin(), sums.end(), T{});
  }

  /// The lowest i for which `holds(i)`, or `count`. It tries few beyond that.
  template <class Predicate>
  [[nodiscard]] u64 find_first(u64 count, const Predicate& holds) const {
    // A find at the very start, as in any shuffled table, wakes no thread.
    const u64 opening = std::min<u64>(count, 64);
    for (u64 i = 0; i < opening; ++i) {
      if (holds(i)) return i;
    }
    std::atomic<u64> first = count;
    const auto loop = [&](u64 begin, u64 end, unsigned) __attribute__((flatten)) {
      if (first < begin) return;
      const Predicate own = holds;
      u64 i = begin;
      while (i < end && !own(i)) ++i;
      for (u64 known = first; i < std::min(end, known);) first.compare_exchange_weak(known, i);
    };
    workspace.pool.for_ranges(count, grain, loop);
    return first;
  }

  /// Counts the i for which `holds(i)`, and lists them in rising order if they fit.
  template <class Predicate>
  [[nodiscard]] u64 filter(u64 count, std::span<u64> found, const Predicate& holds) const {
    std::vector<std::vector<u64>> lists(divide_up(count, grain));
    std::atomic<u64> total = 0;
    workspace.pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned) {
      const Predicate own = holds;
      std::vector<u64> list;
      for (u64 i = begin; i < end; ++i) {
        while (i < end && !own(i)) ++i;  // With no store here, what `own` reads stays in registers.
        if (i < end) list.push_back(i);
      }
      const u64 so_far = total += list.size();
      if (so_far <= found.size()) lists[begin / grain] = std::move(list);
    });
    u64* next = found.data();
    for (const std::vector<u64>& list : lists) next = std::ranges::copy(list, next).out;
    return total;
  }
};

}  // namespace lexrow::cpu
