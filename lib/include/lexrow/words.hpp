// Sorting tables of byte strings.
//
// Words compare as unsigned bytes, and a proper prefix comes first. Every sort is stable in both
// directions. Indices, offsets and counts are 32- or 64-bit integers, signed or not. Outputs must
// not overlap inputs, except where a call says so.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>

namespace lexrow {

/// A character matrix: word i is the `width` bytes at `bytes + i * stride`.
struct Words {
  const void* bytes = nullptr;
  std::size_t count = 0;
  std::size_t width = 0;
  std::size_t stride = 0;  ///< 0 means `width`.
  Memory memory = Memory::host;
};

/// Arrow's layout: string i is the bytes from `offsets[i]` up to `offsets[i + 1]`.
struct Strings {
  const void* bytes = nullptr;
  Array offsets{};  ///< `count + 1` of them, never falling.
  std::size_t count = 0;
  Memory memory = Memory::host;
  /// Bytes at the end of every string that are not part of it, such as 1 for a newline or a NUL.
  std::size_t terminator_size = 0;
};

struct WordOptions {
  bool descending = false;
  /// An argsort writes only the first `top` entries of the order, and does not sort the rest. It is
  /// an error for the other calls.
  std::size_t top = ~std::size_t{0};
};

/// Writes to `order[i]` the input position of the word that sorts i-th.
void argsort(Context& context, const Words& words, Array order, const WordOptions& options = {});
void argsort(Context& context, const Strings& strings, Array order,
             const WordOptions& options = {});
void argsort(Context& context, std::span<const std::string_view> strings, Array order,
             const WordOptions& options = {});

/// Writes the sorted words back to back: `count * width` bytes. `sorted` may be `words.bytes`
/// itself when the words lie back to back, at the cost of a scratch copy of the table.
void sort(Context& context, const Words& words, void* sorted, const WordOptions& options = {});

/// Writes the sorted strings in the same layout: their bytes and terminators back to back, and
/// `count + 1` offsets from 0.
void sort_strings(Context& context, const Strings& strings, void* sorted, Array sorted_offsets,
                  const WordOptions& options = {});

/// Sorts a vector, an array or any other contiguous range in place.
void sort_strings(Context& context, std::span<std::string> strings,
                  const WordOptions& options = {});
void sort_strings(Context& context, std::span<std::string_view> strings,
                  const WordOptions& options = {});

/// Permutes `words.count` byte offsets, each of a word inside the table, into the order of the
/// words that they point to. The words stay where they are.
void sort_offsets(Context& context, const Words& words, Array offsets,
                  const WordOptions& options = {});

/// Returns the number of distinct words and writes, in sorted order, the position where each first
/// occurs and how often it does. Both arrays need room for `count` entries.
std::size_t count_distinct(Context& context, const Words& words, Array first, Array counts,
                           const WordOptions& options = {});
std::size_t count_distinct(Context& context, const Strings& strings, Array first, Array counts,
                           const WordOptions& options = {});
std::size_t count_distinct(Context& context, std::span<const std::string_view> strings, Array first,
                           Array counts, const WordOptions& options = {});

/// Copies the words at `count` positions, such as an order, back to back. Any array of numbers is
/// a table of words too.
void gather(Context& context, const Words& words, Array positions, std::size_t count,
            void* gathered);

/// The same for strings, with their terminators and `count + 1` offsets from 0. Returns the bytes
/// written. It is an error if they are more than `capacity`, for which the size of `strings` is
/// enough unless a position repeats.
std::size_t gather(Context& context, const Strings& strings, Array positions, std::size_t count,
                   void* gathered, std::size_t capacity, Array gathered_offsets);

}  // namespace lexrow
