#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/stream.hpp"
#include "runs/layout.hpp"

namespace lexrow::runs {

/// One file of lines, and how far it has been read.
struct Input {
  std::unique_ptr<base::Source> source{};
  std::string name{};     ///< For messages.
  bool ends_file = true;  ///< Otherwise the file goes on in another source, even within a line.
  bool source_ended = false;
  std::string peeked{};  ///< Read from the source, and not yet passed on.
  u64 passed = 0;        ///< Except for so many bytes at its start, once `read` has been called.
  u64 lines = 0;         ///< Taken from this file so far.
  u64 position = 0;      ///< Of the next line, among those of all files.

  /// Whether there are no more bytes for now.
  [[nodiscard]] bool is_drained() const { return source_ended && peeked.empty(); }

  /// Fills `buffer` unless the input is drained first, and returns the number of bytes.
  u64 read(std::span<char> buffer, base::ThreadPool& pool);

  /// Adds up to `bytes` to `peeked`.
  void peek(u64 bytes, base::ThreadPool& pool);

  void count_lines(u64 count) {
    lines += count;
    position += count;
  }

  /// Throws unless the file is whole records, if `bytes` follow the lines taken so far.
  void require_whole_records(const Layout& layout, u64 bytes) const;

  /// Throws if the next CSV record, which is the `rest` of the file, ends inside quotes.
  void require_closed_quotes(csv::Dialect dialect, std::string_view rest) const;
};

}  // namespace lexrow::runs
