#pragma once

#include <optional>
#include <string_view>

#include "base/thread_pool.hpp"
#include "csv/scanner.hpp"
#include "runs/region.hpp"

namespace lexrow::runs {

/// How a stream of bytes divides into lines. A binary record and a CSV record count as lines too.
struct Layout {
  char delimiter = '\n';
  u64 record_size = 0;                ///< 0 means that each line has a line end.
  std::optional<csv::Dialect> csv{};  ///< With one, a line ends at LF, CRLF or CR outside quotes.
  std::string_view line_end = "\n";   ///< For a last line that has none, unless lines end with NUL.
  /// In a temporary file, a line with tags has its size and them in front of it, in 8 bytes each.
  u64 tags = 0;

  [[nodiscard]] u64 prefix_size() const { return tags > 0 ? (1 + tags) * sizeof(u64) : 0; }
  [[nodiscard]] u64 delimiter_size() const { return record_size == 0 ? 1 : 0; }

  [[nodiscard]] std::string_view without_line_end(std::string_view line) const {
    line.remove_suffix(csv && line.ends_with("\r\n") ? 2 : delimiter_size());
    return line;
  }

  /// What the end of a file lacks to be the end of a line.
  [[nodiscard]] std::string_view missing_line_end(std::string_view text) const;
};

/// Text that starts with a line.
struct Unsplit {
  std::string_view text;
  u64 begin;          ///< Where in `text` the first new line starts.
  u64 scanned;        ///< There is no delimiter from `begin` up to here.
  bool more_follows;  ///< Otherwise a CR at the very end is a whole line end.
};

/// Appends to `ends` the offsets at which the next whole lines end, at most `most` of them. Returns
/// whether those are all.
bool find_line_ends(const Layout& layout, const Unsplit& unsplit, u64 most, Region<u64>& ends,
                    base::ThreadPool& pool);

}  // namespace lexrow::runs
