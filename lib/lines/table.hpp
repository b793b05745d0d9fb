#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/lines.hpp>

#include "keys/encoder.hpp"

namespace lexrow::lines {

/// One record at the top of a CSV file.
struct HeaderRecord {
  /// Reads the first record of `text`. It finds the separator unless that is given.
  HeaderRecord(std::string_view text, std::optional<char> given_separator);

  char separator;
  std::vector<std::string> names;  ///< Without their quotes.
  u64 size = 0;                    ///< In bytes, with the line end.
  std::string_view line_end;       ///< A literal. Empty if the text ends first.
};

/// Turns each of `given` that names a column into the key at the same place in `ordering`, which
/// gets the names too. They come from the first record of the header that has them all.
void find_columns(const std::vector<LineKey>& given, const std::vector<HeaderRecord>& header,
                  const std::string& file, keys::Ordering& ordering);

/// Throws if a key lies beyond a header of one column.
void require_columns(const HeaderRecord& header, const keys::Ordering& ordering,
                     const std::string& file);

/// Throws if the header names only its first column, and a record of the sample fills another one.
/// A title would be taken for the header, or "1,5" in a single column for 1.
void require_no_title(const HeaderRecord& header, std::string_view sample,
                      std::optional<char> given_separator, const std::string& file);

/// Throws if every record of the sample has one value more than the header has names. R leaves out
/// the name of its row labels, so each name would stand above the wrong column.
void require_all_names(const HeaderRecord& header, std::string_view sample,
                       const std::string& file);

/// The mark of the first number in the sample's numeric keys that shows one. If there are only
/// numbers such as 1.234, it is the one that is usual with the separator. With 0, later numbers
/// have to show it. `sample` starts with a record.
char find_decimal_mark(std::string_view sample, const keys::Ordering& ordering);

}  // namespace lexrow::lines
