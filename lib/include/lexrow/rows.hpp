// Sorting every row of a numeric matrix, and selecting from it.
//
// Numbers compare by value, and -0 equals +0. A sort returns the bit patterns that it was given,
// and an argsort is stable in both directions. Indices and offsets are 32- or 64-bit integers,
// signed or not. Outputs must not overlap inputs, except where a call says so.
#pragma once

#include <cstddef>
#include <span>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>

namespace lexrow {

/// Row r is the `columns` values from `values[r * stride]` on.
struct Matrix {
  Array values{};
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t stride = 0;  ///< In values; 0 means `columns`.
  Memory memory = Memory::host;
};

/// Rows of unequal length: segment s is the values from `offsets[s]` up to `offsets[s + 1]`.
struct Segments {
  Array values{};
  Array offsets{};  ///< `count + 1` of them, never falling.
  std::size_t count = 0;
  Memory memory = Memory::host;
};

struct RowOptions {
  bool descending = false;
  bool nan_first = false;  ///< NaN of either sign otherwise comes last, in both directions.
  /// Outputs get only the first `top` entries of each sorted row, so `min(top, columns)` columns.
  /// They are found by selection, and are exactly those of the whole sort. It is an error for a
  /// sort in place.
  ///
  /// With it, the outputs of segments are `count` rows of `top` entries, back to back. A shorter
  /// segment's row is padded: its values with 0, and its positions with -1 (all bits set).
  std::size_t top = ~std::size_t{0};
};

/// Sorts each row in place.
void sort_rows(Context& context, const Matrix& matrix, const RowOptions& options = {});

/// Sorts each row into `sorted`, which has the same type and memory, and may be `matrix` itself.
void sort_rows(Context& context, const Matrix& matrix, const Matrix& sorted,
               const RowOptions& options = {});

/// Writes each row's columns in sorted order. The rows of `order` lie back to back.
void argsort_rows(Context& context, const Matrix& matrix, Array order,
                  const RowOptions& options = {});

/// Also writes the values in that order to `sorted`.
void argsort_rows(Context& context, const Matrix& matrix, Array order, const Matrix& sorted,
                  const RowOptions& options = {});

/// Writes the values at `ranks` of each sorted row, as for medians and quantiles. `selected` has a
/// column for each rank. Ranks count from 0, may come in any order, and are in host memory.
void select_rows(Context& context, const Matrix& matrix, std::span<const std::size_t> ranks,
                 const Matrix& selected, const RowOptions& options = {});

/// Sorts each segment in place.
void sort_segments(Context& context, const Segments& segments, const RowOptions& options = {});

/// Sorts each segment into `sorted`, which has the same type. Without `top`, it is laid out like
/// the values. `options` has no default, or `{}` in the call above could mean an array.
void sort_segments(Context& context, const Segments& segments, Array sorted,
                   const RowOptions& options);

/// Writes each segment's positions, counted from its own start, in sorted order. Without `top`,
/// `order` is laid out like the values.
void argsort_segments(Context& context, const Segments& segments, Array order,
                      const RowOptions& options = {});

/// Also writes the values in that order to `sorted`.
void argsort_segments(Context& context, const Segments& segments, Array order, Array sorted,
                      const RowOptions& options);

namespace detail {

/// A pointer converts to `bool`, so an output such as `{pointer, size}` could pass for options, and
/// the input would be sorted in its place. The overloads below keep such a call from compiling.
struct OutputNeedsOptionsAfterIt {
  template <class T, class... Rest>
    requires(sizeof...(Rest) <= 2)
  OutputNeedsOptionsAfterIt(T* data, const Rest&... rest);
};

}  // namespace detail

void sort_rows(Context&, const Matrix&, detail::OutputNeedsOptionsAfterIt) = delete;
void argsort_rows(Context&, const Matrix&, Array, detail::OutputNeedsOptionsAfterIt) = delete;
void sort_segments(Context&, const Segments&, detail::OutputNeedsOptionsAfterIt) = delete;
void argsort_segments(Context&, const Segments&, Array, detail::OutputNeedsOptionsAfterIt) = delete;

}  // namespace lexrow
