// Sorting every row of a file: a .npy array, or a text table of numbers. It is part of lexrow::io.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include <lexrow/context.hpp>

namespace lexrow::io {

/// How to read a text table. What is left open is found by the rules of `lexrow rows`.
struct TableFormat {
  std::optional<char> separator{};     ///< ' ' means any run of blanks.
  std::optional<char> decimal_mark{};  ///< '.' or ','.
  std::optional<bool> labels{};        ///< Whether the first column stays in front, unsorted.
  std::size_t header = 0;              ///< So many first lines are left out, whatever they hold.
  bool find_header = true;             ///< Also leaves out titles and column names.
  bool comments = true;                ///< '#' starts a comment.
  bool keep_empty = false;  ///< Rows and last columns of separators only hold missing values.

  bool operator==(const TableFormat&) const = default;
};

struct RowFileOptions {
  bool descending = false;
  bool order = false;                 ///< Writes the columns of the sorted values, counted from 0.
  std::size_t top = ~std::size_t{0};  ///< Writes only the first `top` entries of each sorted row.
  TableFormat table{};                ///< It is an error to change it for a .npy array.
  /// Is told what was taken for a header or for labels, and what was skipped.
  std::function<void(std::string_view note)> on_note{};
  /// The bytes that blocks of rows may take. 0 means the context's limit, or half of the usable
  /// memory.
  std::size_t buffer_size = 0;
};

/// Sorts each row of the file at `input`, which may be compressed and larger than memory, and
/// writes the same format to `output`. "-" is standard input or output. The two may be one file: a
/// file at `output` changes only when all has gone well.
void sort_rows(Context& context, const std::string& input, const std::string& output,
               const RowFileOptions& options = {});

}  // namespace lexrow::io
