#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "keys/bytes.hpp"
#include "keys/c_locale.hpp"
#include "keys/encodings.hpp"

namespace lexrow::keys {
namespace {

constexpr u8 zero_code = 0x80;

char* put_big_endian(u64 value, int bytes, char* out) {
  for (int byte = bytes - 1; byte >= 0; --byte) *out++ = static_cast<char>(value >> (8 * byte));
  return out;
}

/// Optional blanks, an optional minus, digits, and optionally a point and digits. Anything else
/// ends the number, and a number without digits is zero.
struct Decimal {
  [[gnu::always_inline]] explicit Decimal(std::string_view text) {
    skip_blanks(text);
    negative = text.starts_with('-');
    if (negative) text.remove_prefix(1);
    whole = without_leading_zeros(take_digits(text));
    if (text.starts_with('.')) {
      text.remove_prefix(1);
      fraction = take_digits(text);
      while (fraction.ends_with('0')) fraction.remove_suffix(1);
    }
    if (!text.empty()) next = text.front();
  }

  [[nodiscard]] bool is_zero() const { return whole.empty() && fraction.empty(); }

  void encode(base::TextBuffer& code) const {
    const u64 start = code.size();
    encode_digits(whole, fraction, code);
    if (negative && !is_zero()) invert(code.data() + start, code.data() + code.size());
  }

  bool negative = false;
  std::string_view whole;
  std::string_view fraction;
  char next = 0;  ///< The byte after the number.
};

enum FloatingClass : char {
  not_a_number,
  nan,
  minus_infinity,
  negative,
  zero,
  positive,
  plus_infinity,
};

constexpr int mantissa_bits = std::numeric_limits<long double>::digits;

char* put_magnitude(long double value, char* out) {
  int exponent = 0;
  long double mantissa = std::frexp(std::abs(value), &exponent);
  out = put_big_endian(exponent + 0x8000, 2, out);
  for (int bits = 0; bits < mantissa_bits; bits += 64) {
    mantissa *= 0x1p64L;
    const auto leading = static_cast<u64>(mantissa);
    out = put_big_endian(leading, 8, out);
    mantissa -= leading;
  }
  return out;
}

}  // namespace

// The length of the whole part, then the digits plus one, two to a byte, then a zero nibble.
void encode_digits(std::string_view whole, std::string_view fraction, base::TextBuffer& code) {
  if (whole.empty() && fraction.empty()) return code.append(static_cast<char>(zero_code));
  char* out = code.room((whole.size() + fraction.size()) / 2 + 10);
  const u64 length_code = std::min<u64>(zero_code + 1 + whole.size(), 0xff);
  *out++ = static_cast<char>(length_code);
  if (length_code == 0xff) out = put_big_endian(whole.size(), 8, out);

  // Most numbers fit one integer, which is stored at once.
  if (const u64 count = whole.size() + fraction.size(); count < 16) {
    u64 packed = 0;
    for (const char digit : whole) packed = packed << 4 | (digit - '0' + 1);
    for (const char digit : fraction) packed = packed << 4 | (digit - '0' + 1);
    store_big_endian(packed << (64 - 4 * count), out);
    return code.commit(out + count / 2 + 1);
  }
  u64 nibbles = 0;
  u8 pair = 0;
  for (const std::string_view digits : {whole, fraction}) {
    for (const char digit : digits) {
      pair = pair << 4 | (digit - '0' + 1);
      out[nibbles++ / 2] = static_cast<char>(pair);
    }
  }
  out[nibbles / 2] = static_cast<char>(nibbles % 2 == 0 ? 0 : pair << 4);
  code.commit(out + nibbles / 2 + 1);
}

void encode_decimal(std::string_view text, base::TextBuffer& code) { Decimal(text).encode(code); }

// The unit decides before the digits do, so 2000K comes before 1M.
void encode_size(std::string_view text, base::TextBuffer& code) {
  const Decimal number(text);
  const std::size_t unit = size_units.find(number.next == 'k' ? 'K' : number.next);
  const int power = unit == std::string_view::npos || number.is_zero() ? 0 : int(unit) + 1;
  code.append(static_cast<char>(zero_code + (number.negative ? -power : power)));
  number.encode(code);
}

void encode_floating(std::string_view text, base::TextBuffer& code) {
  // The code's own room holds the terminated copy that strtold needs.
  char* out = code.room(text.size() + 2 * sizeof(long double) + 1);
  out[text.copy(out, text.size())] = 0;
  char* stop = nullptr;
  const long double value = strtold_l(out, &stop, c_locale());
  if (stop == out) return code.append(not_a_number);
  if (value == 0) return code.append(zero);
  if (std::isinf(value)) return code.append(value < 0 ? minus_infinity : plus_infinity);
  if (std::isnan(value)) {
    // NaNs order by their bytes in memory. Those of the x87 format end in padding.
    code.append(nan);
    return code.append(
        {reinterpret_cast<const char*>(&value), mantissa_bits == 64 ? 10 : sizeof value});
  }
  *out++ = value < 0 ? negative : positive;
  char* end = put_magnitude(value, out);
  if (value < 0) invert(out, end);
  code.commit(end);
}

void encode_month(std::string_view text, base::TextBuffer& code) {
  constexpr std::array<std::string_view, 12> months = {"JAN", "FEB", "MAR", "APR", "MAY", "JUN",
                                                       "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"};
  skip_blanks(text);
  if (text.size() < 3) return code.append(0);
  const std::array name = {to_upper(text[0]), to_upper(text[1]), to_upper(text[2])};
  const auto* month = std::ranges::find(months, std::string_view(name.data(), name.size()));
  code.append(static_cast<char>(month == months.end() ? 0 : month - months.begin() + 1));
}

}  // namespace lexrow::keys
