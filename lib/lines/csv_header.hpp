// Finding the header of a CSV file, and the columns that keys name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <lexrow/lines.hpp>

#include "csv/reader.hpp"
#include "keys/ordering.hpp"

namespace lexrow::lines {

/// One record at the top of a CSV file.
struct HeaderRecord {
  /// The reader's current one.
  HeaderRecord(const csv::Reader& reader, csv::Dialect dialect);

  /// The columns up to the last that has text.
  [[nodiscard]] u64 width() const;

  std::vector<std::string> names;  ///< Without their quotes.
  std::string text;                ///< Without the line end.
  std::string_view line_end;       ///< A literal. Empty if the text ends first.
};

/// The bytes of a title, and of blank lines, in front of the header. The header is wider than all
/// above it, and has the keys' names or else evidently names columns. Throws if the first line may
/// be a title, but no such header follows.
u64 size_of_title(std::string_view sample, csv::Dialect dialect, const std::vector<LineKey>& keys,
                  const std::string& file);

/// The same for a later file: what is narrower than the first file's header.
u64 size_of_title_above(const HeaderRecord& header, std::string_view sample, csv::Dialect dialect);

/// Turns each of `given` that names a column into the key at the same place in `ordering`, which
/// gets the names too. They come from the record of the header that has them all.
void find_columns(const std::vector<LineKey>& given, const std::vector<HeaderRecord>& header,
                  const std::string& file, keys::Ordering& ordering);

}  // namespace lexrow::lines
