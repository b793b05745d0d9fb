#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <string>
#include <string_view>

#include <lexrow/io/files.hpp>

#include "cli/common/basics.hpp"

namespace lexrow::cli::kmer_table {

/// With so many decimals, or as few as are exact. NaN is NA.
struct Decimal {
  double value;
  int decimals = -1;
};

inline std::string spell(Decimal number) {
  if (std::isnan(number.value)) return "NA";
  std::array<char, 48> text;
  constexpr auto fixed = std::chars_format::fixed;
  return {text.data(),
          number.decimals < 0
              ? std::to_chars(text.begin(), text.end(), number.value, fixed).ptr
              : std::to_chars(text.begin(), text.end(), number.value, fixed, number.decimals).ptr};
}

/// One line of a report, with tabs between its cells.
class Row {
 public:
  template <class... Cells>
  explicit Row(const Cells&... cells) {
    (add(cells), ...);
  }

  /// A text that would break the line is escaped, as in a message.
  void add(std::string_view text) {
    const bool breaks =
        std::ranges::any_of(text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
    (breaks ? line_.append(quote(text)) : line_.append(text)) += '\t';
  }
  void add(std::unsigned_integral auto number) { line_.append(std::to_string(number)) += '\t'; }
  void add(Decimal number) { line_.append(spell(number)) += '\t'; }

  void write_to(io::OutputFile& output) {
    line_.back() = '\n';
    output.write(line_);
  }

 private:
  std::string line_;
};

}  // namespace lexrow::cli::kmer_table
