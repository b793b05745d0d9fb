#include "cli/common/quantities.hpp"

#include <cctype>
#include <charconv>

#include <lexrow/system.hpp>

namespace lexrow::cli {

u64 parse_number(std::string_view text, u64 least, u64 most) {
  u64 number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc{} && stop == text.end() && least <= number && number <= most)
    return number;
  reject(quote(text) + " is not a whole number from " + std::to_string(least) +
         (most == ~u64{0} ? " up" : " to " + std::to_string(most)));
}

u64 parse_size(std::string_view text) {
  u64 number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view unit = text.substr(stop - text.data());
  u64 scale = 0;
  if (unit.empty()) {
    scale = 1024;
  } else if (unit == "%") {
    scale = usable_memory() / 100;
  } else if (unit.size() == 1) {
    const std::size_t power = std::string_view("BKMGTPE").find(std::toupper(u8(unit[0])));
    if (power != std::string_view::npos) scale = u64{1} << (10 * power);
  }
  if (error != std::errc{} || scale == 0) {
    reject(quote(text) + " is not a size such as 500M, 2G or 25%");
  }
  if (number > ~u64{0} / scale) reject(quote(text) + " is too large");
  return number * scale;
}

char parse_decimal_mark(std::string_view text) {
  if (text != "." && text != ",") reject(quote(text) + " is neither '.' nor ','");
  return text.front();
}

}  // namespace lexrow::cli
