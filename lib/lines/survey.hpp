// What the first lines of the input say about how to read it. The encoder holds every line to that.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <lexrow/lines.hpp>

#include "keys/ordering.hpp"
#include "runs/layout.hpp"

namespace lexrow::lines {

/// Whole lines. How the input arrives, and in how much memory, does not change them.
struct Sample {
  static constexpr u64 usual_bytes = u64{1} << 16;

  /// At least `bytes` and a few lines of the text, or nothing if it takes more to tell.
  static std::optional<Sample> of(std::string_view text, u64 bytes, char delimiter, bool at_end);

  std::string_view text;
  bool is_all;
};

/// Finds what the options leave open. `separator` is one that they or the file name.
csv::Dialect find_dialect(Sample sample, std::optional<char> separator, std::optional<bool> quotes);

/// Sets the number of columns from the header's, and throws if a key or the records lie beyond it.
void settle_width(std::string_view records, bool header_is_given, const std::string& file,
                  keys::Ordering& ordering);

/// Sets the decimal mark, unless it is given, and each key's unit and order of day and month.
/// Returns false if the lines leave such an order open.
bool settle_values(std::string_view lines, const runs::Layout& layout,
                   std::optional<char> decimal_mark, keys::Ordering& ordering);

}  // namespace lexrow::lines
