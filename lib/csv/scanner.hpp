// Finds the separators and line ends outside quotes, 64 bytes at a time, as bit masks. The quoted
// bytes are the prefix XOR of the quotes (Langdale and Lemire, "Parsing gigabytes of JSON per
// second"), once the quotes that are plain text have been taken out.
#pragma once

#include <array>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/basics.hpp"

namespace lexrow::csv {

/// RFC 4180, read as Python's csv module does: a record ends at LF, CRLF or CR, and a quote that
/// does not start its field is plain text.
struct Dialect {
  char separator = ',';
  /// Blanks around a field are no part of it, and the separator ' ' means any run of blanks.
  bool padded = false;
  bool quotes = true;  ///< Otherwise every quote is plain text.
};

/// Bit i says whether `bytes[i]` is `byte`, for 64 bytes.
inline u64 positions_of(char byte, const char* bytes) {
  u64 mask = 0;
#ifdef __SSE2__
  for (u64 at = 0; at < 64; at += 16) {
    const __m128i some = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
    mask |= u64(_mm_movemask_epi8(_mm_cmpeq_epi8(some, _mm_set1_epi8(byte)))) << at;
  }
#else
  for (u64 at = 0; at < 64; ++at) mask |= u64{bytes[at] == byte} << at;
#endif
  return mask;
}

class Scanner {
 public:
  static constexpr u64 step = 64;

  /// `text` starts a line, which may lie inside a quoted field.
  Scanner(std::string_view text, Dialect dialect, bool in_quotes = false)
      : text_(text), dialect_(dialect), in_quotes_(in_quotes) {}

  /// Moves to the next 64 bytes, and returns false if there are none.
  bool next() {
    if (end_ >= text_.size()) return false;
    if (text_.size() - end_ >= step) {
      scan(text_.data() + end_);
    } else {
      std::array<char, step> last{};
      const u64 size = text_.copy(last.data(), step, end_);
      scan(last.data());
      separators_ &= (u64{1} << size) - 1;
    }
    end_ += step;
    return true;
  }

  /// In place of `next`, for the 64 bytes at `bytes` of a single record: it looks for no line ends.
  [[gnu::always_inline]] void scan_within_record(const char* bytes) { scan(bytes, 0); }

  /// Bit i of the masks stands for the byte at `position() + i`.
  [[nodiscard]] u64 position() const { return end_ - step; }
  [[nodiscard]] u64 separators() const { return separators_; }
  /// Every CR and every LF.
  [[nodiscard]] u64 line_ends() const { return line_ends_; }
  /// The bytes right behind a closing quote that do not end their field.
  [[nodiscard]] u64 strays() const { return strays_; }

  /// Whether the bytes so far end inside a quoted field.
  [[nodiscard]] bool in_quotes() const { return in_quotes_; }

  /// Whether two scanners at one position will agree from there on.
  [[nodiscard]] bool agrees_with(const Scanner& other) const {
    return in_quotes_ == other.in_quotes_ && after_quote_ == other.after_quote_;
  }

 private:
  static u64 prefix_xor(u64 bits) {
    for (u32 shift = 1; shift < step; shift *= 2) bits ^= bits << shift;
    return bits;
  }

  void scan(const char* bytes) {
    scan(bytes, positions_of('\n', bytes) | positions_of('\r', bytes));
  }

  [[gnu::always_inline]] void scan(const char* bytes, u64 line_ends) {
    u64 quotes = dialect_.quotes ? positions_of('"', bytes) : 0;
    u64 separators = positions_of(dialect_.separator, bytes);
    u64 padding = dialect_.padded ? positions_of(' ', bytes) | positions_of('\t', bytes) : 0;
    if (dialect_.separator == ' ') separators |= padding;
    padding &= ~separators;

    // A field starts after a delimiter. The sum carries each start across the padding behind it.
    const u64 delimiters = separators | line_ends;
    u64 starts = delimiters << 1 | u64{at_start_};
    starts |= ((starts & padding) + padding) ^ padding;

    // A quote opens at the start of a field, or right after a closing one. Any other that seems to
    // open is plain text, which changes what the later ones do.
    const u64 carry = in_quotes_ ? ~u64{0} : 0;
    u64 quoted = carry;
    while (quotes != 0) {
      quoted = prefix_xor(quotes) ^ carry;
      const u64 plain = quotes & quoted & ~(starts | quotes << 1 | u64{after_quote_});
      if (plain == 0) break;
      quotes ^= plain & -plain;
      quoted = carry;
    }
    separators_ = separators & ~quoted;
    line_ends_ = line_ends & ~quoted;
    strays_ = ((quotes & ~quoted) << 1 | u64{after_quote_ && !in_quotes_}) & ~(quotes | delimiters);
    in_quotes_ = quoted >> 63 != 0;
    at_start_ = (delimiters | (starts & padding)) >> 63 != 0;
    after_quote_ = quotes >> 63 != 0;
  }

  std::string_view text_;
  Dialect dialect_;
  u64 end_ = 0;
  u64 separators_ = 0;
  u64 line_ends_ = 0;
  u64 strays_ = 0;

  // What is known of the next byte.
  bool in_quotes_;
  bool at_start_ = true;
  bool after_quote_ = false;
};

}  // namespace lexrow::csv
