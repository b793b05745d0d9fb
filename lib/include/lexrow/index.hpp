// Many look-ups in one table.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include <lexrow/array.hpp>
#include <lexrow/columns.hpp>
#include <lexrow/context.hpp>

namespace lexrow {

namespace detail {
struct IndexState;
}

/// Checks, encodes and orders a table once, so that a look-up reads only the rows that it compares.
/// Its answers are places in the sorted table, and `order()` turns those into positions.
///
/// It refers to the table's arrays, which must outlive it and stay as they are. It never changes,
/// copies are cheap, and any number of threads may use it at once, each with its own context.
class Index {
 public:
  /// The places from `begin` up to `end`. An empty range lies where the query belongs.
  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool operator==(const Range&) const = default;
  };

  /// The table may be sorted or not. If `order` is given, the index keeps the table's order there,
  /// and refers to it too. The context is needed only during this call.
  Index(Context& context, const Columns& table, Array order = {});

  [[nodiscard]] std::size_t size() const;

  /// The position of the row at each place, in the table's memory.
  [[nodiscard]] Array order() const;

  // A batch of queries, as for `lexrow::search` and `lexrow::contains`.

  void search(Context& context, const Columns& queries, Array places, Side side = Side::left) const;
  void contains(Context& context, const Columns& queries, Array found) const;

  /// For each prefix, the range of the rows whose first column starts with it. That column holds
  /// text, and is not in `natural` order.
  void prefix_range(Context& context, const Column& prefixes, Array begins, Array ends) const;

  // One query, on the calling thread. The table lies in host memory, and these calls look at its
  // first column alone, which holds text.

  [[nodiscard]] Range equal_range(std::string_view word) const;
  [[nodiscard]] Range prefix_range(std::string_view prefix) const;
  [[nodiscard]] bool contains(std::string_view word) const;

  /// The entry of `order()` at a place. The table lies in host memory.
  [[nodiscard]] std::size_t position(std::size_t place) const;

 private:
  [[nodiscard]] const detail::IndexState& state() const;

  std::shared_ptr<const detail::IndexState> state_;
};

}  // namespace lexrow
