#include "csv/unit.hpp"

#include <algorithm>

namespace lexrow::csv {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The last three are the euro, the pound and the yen of Windows-1252.
constexpr std::string_view symbols[] = {"%",   "‰",  "¢",  "£",    "¥",    "zł",  "kr",
                                        "kr.", "Kč", "Ft", "\x80", "\xA3", "\xA5"};

/// Spaces plain, unbreakable and narrow, and the unbreakable one of Windows-1252.
constexpr std::string_view spaces[] = {" ", "\xC2\xA0", "\xE2\x80\xAF", "\xA0"};
constexpr std::string_view signs[] = {"-", "+", "\xE2\x88\x92", "(", ")"};

template <std::size_t Count>
std::string_view trim(std::string_view text, const std::string_view (&parts)[Count]) {
  for (const std::string_view part : parts) {
    while (text.starts_with(part)) text.remove_prefix(part.size());
    while (text.ends_with(part)) text.remove_suffix(part.size());
  }
  return text;
}

bool is_unit(std::string_view text) {
  const auto is_capital = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
  const std::size_t capitals = std::ranges::find_if_not(text, is_capital) - text.begin();
  const bool is_dollar = capitals <= 2 && text.substr(capitals) == "$";
  const bool is_code = capitals == 3 && text.size() == 3;
  // Unicode's block of currency symbols, which has the euro and the rupee.
  const bool is_in_block = text.size() == 3 && text >= "\xE2\x82\xA0" && text <= "\xE2\x82\xBF";
  return is_dollar || is_code || is_in_block || std::ranges::count(symbols, text) > 0;
}

}  // namespace

std::string_view unit_of(std::string_view text) {
  const std::size_t last = text.find_last_of("0123456789");
  if (last == nowhere) return {};
  for (std::string_view side :
       {text.substr(0, text.find_first_of(".,0123456789")), text.substr(last + 1)}) {
    side = trim(trim(trim(side, spaces), signs), spaces);
    if (is_unit(side)) return side;
  }
  return {};
}

std::string_view without_unit(std::string_view text, std::string_view unit, std::string& buffer) {
  const bool is_debit = text.starts_with('(') && text.ends_with(')');
  if (is_debit) text = text.substr(1, text.size() - 2);
  const std::size_t at = text.find(unit);
  buffer.assign(is_debit ? 1 : 0, '-').append(trim(text.substr(0, at), spaces));
  return buffer.append(trim(text.substr(at + unit.size()), spaces));
}

}  // namespace lexrow::csv
