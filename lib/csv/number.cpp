#include "csv/number.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

namespace lexrow::csv {
namespace {

using i64 = std::int64_t;

// A key is `zero_key` plus or minus a magnitude: 12 bits of biased exponent, then 50 bits for the
// first digits, then the bit that announces a tail.
constexpr u64 zero_key = u64{1} << 63;
constexpr u64 key_digits = 15;
constexpr u32 exponent_shift = 51;
constexpr i64 largest_exponent = 2040;
constexpr i64 exponent_bias = 2048;
constexpr u64 too_small = 1;
constexpr u64 too_large = (u64{4090} << exponent_shift) + 1;
constexpr u64 infinite = too_large + 1;

constexpr auto powers_of_ten = [] {
  std::array<u64, key_digits + 1> powers{1};
  for (u64 i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

constexpr std::string_view unicode_minus = "\xE2\x88\x92";

/// Besides the point and the comma: apostrophes, and spaces plain, unbreakable and narrow. The last
/// is the unbreakable one of Windows-1252.
constexpr std::string_view group_marks[] = {
    ".", ",", "'", "\xE2\x80\x99", " ", "\xC2\xA0", "\xE2\x80\xAF", "\xA0"};

constexpr std::string_view missing_words[] = {"",     "na",   "n/a",  "#n/a", "#na",
                                              "<na>", "null", "none", "\\n"};

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

bool is_word(std::string_view text, std::string_view lower_case) {
  return std::ranges::equal(text, lower_case, {}, [](char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte + 32 : byte;
  });
}

/// Takes a sign off the text, and returns whether it is a minus.
inline bool take_sign(std::string_view& text) {
  if (text.starts_with(unicode_minus)) {
    text.remove_prefix(unicode_minus.size());
    return true;
  }
  const bool minus = text.starts_with('-');
  text.remove_prefix(minus || text.starts_with('+') ? 1 : 0);
  return minus;
}

inline u64 take_zeros(std::string_view& text) {
  u64 count = 0;
  while (count < text.size() && text[count] == '0') ++count;
  text.remove_prefix(count);
  return count;
}

/// The value of the first eight bytes if all are digits. Pairs, then fours, then all are joined at
/// once.
inline std::optional<u64> read_eight_digits(std::string_view text) {
  constexpr u64 each_byte = 0x0101010101010101;
  u64 bytes = 0;
  std::memcpy(&bytes, text.data(), sizeof bytes);
  bytes ^= '0' * each_byte;
  const bool all_digits = ((bytes | (bytes + 6 * each_byte)) & 0xF0 * each_byte) == 0;
  if (!all_digits || std::endian::native != std::endian::little) return std::nullopt;
  bytes = (bytes * 10 + (bytes >> 8)) & 0x00FF00FF00FF00FF;
  bytes = (bytes * 100 + (bytes >> 16)) & 0x0000FFFF0000FFFF;
  return (bytes * 10000 + (bytes >> 32)) & 0xFFFFFFFF;
}

/// The significant digits so far: the first ones as a number, and whether a later one is not 0.
struct Digits {
  u64 count = 0;
  u64 first = 0;
  bool more = false;

  /// Takes the digits at the start of the text, and returns how many there were.
  [[gnu::always_inline]] u64 take(std::string_view& text) {
    const u64 room = std::min(key_digits - std::min(count, key_digits), text.size());
    u64 at = 0;
    if (const auto eight = room >= 8 ? read_eight_digits(text) : std::nullopt) {
      at = 8;
      first = first * powers_of_ten[at] + *eight;
    }
    for (; at < room && is_digit(text[at]); ++at) first = 10 * first + (text[at] - '0');
    for (; at < text.size() && is_digit(text[at]); ++at) more |= text[at] != '0';
    count += at;
    text.remove_prefix(at);
    return at;
  }
};

/// The number is 0.digits × 10^exponent.
struct Decimal {
  Digits digits;
  i64 exponent = 0;
};

/// Takes groups of exactly three digits, with the same mark before each.
bool take_groups(std::string_view& text, char decimal_mark, Digits& digits) {
  for (const std::string_view mark : group_marks) {
    if (mark.front() == decimal_mark || !text.starts_with(mark)) continue;
    while (text.starts_with(mark)) {
      text.remove_prefix(mark.size());
      if (digits.take(text) != 3) return false;
    }
    return text.empty() || text.front() == decimal_mark;
  }
  return true;
}

/// Fortran always writes a decimal mark, so a name such as 3D7 stays text. It drops the letter from
/// an exponent of three digits.
std::optional<i64> read_exponent(std::string_view text, bool has_mark) {
  constexpr i64 most = i64{1} << 59;
  const char letter = static_cast<char>(text.front() | ' ');
  if (letter == 'e' || (letter == 'd' && has_mark)) {
    text.remove_prefix(1);
  } else if (!has_mark || text.size() != 4 || text[1] == '0') {
    return std::nullopt;
  }
  const bool minus = take_sign(text);
  i64 exponent = 0;
  for (const char byte : text) {
    if (!is_digit(byte)) return std::nullopt;
    exponent = std::min(10 * exponent + (byte - '0'), most);
  }
  if (text.empty()) return std::nullopt;
  return minus ? -exponent : exponent;
}

/// `text` has no sign.
[[gnu::always_inline]] inline std::optional<Decimal> read_decimal(std::string_view text,
                                                                  char decimal_mark) {
  Digits digits;
  u64 zeros = take_zeros(text);
  const u64 whole = digits.take(text);
  if (!text.empty() && text.front() != decimal_mark && zeros == 0 && whole >= 1 && whole <= 3) {
    Digits grouped = digits;
    if (!take_groups(text, decimal_mark, grouped)) return std::nullopt;
    digits = grouped;
  }
  i64 exponent = static_cast<i64>(digits.count);
  const bool has_mark = text.starts_with(decimal_mark);
  if (has_mark) {
    text.remove_prefix(1);
    if (digits.count == 0) {
      exponent = -static_cast<i64>(take_zeros(text));
      zeros -= exponent;
    }
    digits.take(text);
  }
  if (zeros + digits.count == 0) return std::nullopt;
  if (text.empty()) return Decimal{digits, exponent};
  const std::optional<i64> written = read_exponent(text, has_mark);
  if (!written) return std::nullopt;
  return Decimal{digits, exponent + *written};
}

bool fits_a_key(i64 exponent) {
  return exponent >= -largest_exponent && exponent <= largest_exponent;
}

u64 magnitude_of(const Decimal& number) {
  const auto& [digits, exponent] = number;
  if (digits.count == 0) return 0;
  if (!fits_a_key(exponent)) return exponent < 0 ? too_small : too_large;
  const u64 first = digits.first * powers_of_ten[key_digits - std::min(digits.count, key_digits)];
  return static_cast<u64>(exponent + exponent_bias) << exponent_shift | first << 1 | digits.more;
}

[[gnu::noinline]] u64 key_of_word(std::string_view text) {
  const auto is_text = [&](std::string_view word) { return is_word(text, word); };
  if (std::ranges::any_of(missing_words, is_text)) return missing_key;
  const bool minus = take_sign(text);
  if (is_text("inf") || is_text("infinity"))
    return minus ? zero_key - infinite : zero_key + infinite;
  // Some C libraries print a NaN with its payload, as in nan(ind).
  const bool is_nan = is_text("nan") || (is_word(text.substr(0, 4), "nan(") && text.ends_with(')'));
  return is_nan ? missing_key : not_a_number;
}

}  // namespace

u64 number_key(std::string_view text, char decimal_mark) {
  std::string_view unsigned_text = text;
  const bool minus = take_sign(unsigned_text);
  const std::optional<Decimal> number = read_decimal(unsigned_text, decimal_mark);
  if (!number) return key_of_word(text);
  const u64 magnitude = magnitude_of(*number);
  return minus ? zero_key - magnitude : zero_key + magnitude;
}

void append_tail(std::string_view text, char decimal_mark, std::string& bytes) {
  const bool minus = take_sign(text);
  const auto [digits, exponent] = read_decimal(text, decimal_mark).value_or(Decimal{});
  const u64 start = bytes.size();
  const u64 known = fits_a_key(exponent) ? key_digits : 0;
  for (int shift = 56; known == 0 && shift >= 0; shift -= 8) {
    bytes += static_cast<char>((zero_key + exponent) >> shift);
  }
  u64 end = bytes.size();  // Without the zeros at the end.
  for (u64 seen = 0; const char byte : text) {
    if (seen == digits.count) break;
    if (!is_digit(byte) || (seen == 0 && byte == '0')) continue;
    if (++seen <= known) continue;
    bytes += byte;
    if (byte != '0') end = bytes.size();
  }
  bytes.resize(end);
  bytes += '\0';
  for (u64 at = start; minus && at < bytes.size(); ++at) bytes[at] = static_cast<char>(~bytes[at]);
}

char shown_decimal_mark(std::string_view text) {
  const bool with_point = number_key(text, '.') != not_a_number;
  const bool with_comma = number_key(text, ',') != not_a_number;
  if (with_point == with_comma) return 0;
  return with_point ? '.' : ',';
}

char doubtful_mark(std::string_view text) {
  const char mark = text.size() > 4 ? text.end()[-4] : '\0';
  const bool doubtful = (mark == '.' || mark == ',') && number_key(text, '.') != not_a_number &&
                        number_key(text, ',') != not_a_number;
  return doubtful ? mark : '\0';
}

}  // namespace lexrow::csv
