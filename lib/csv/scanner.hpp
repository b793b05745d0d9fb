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

/// Bit i says whether `bytes[i]` is `one` or `other`, for 64 bytes.
inline u64 positions_of(char one, char other, const char* bytes) {
  u64 mask = 0;
#ifdef __SSE2__
  for (u64 at = 0; at < 64; at += 16) {
    const __m128i some = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
    const __m128i found =
        _mm_cmpeq_epi8(some, _mm_set1_epi8(one)) | _mm_cmpeq_epi8(some, _mm_set1_epi8(other));
    mask |= u64{static_cast<u32>(_mm_movemask_epi8(found))} << at;
  }
#else
  for (u64 at = 0; at < 64; ++at) mask |= u64{bytes[at] == one || bytes[at] == other} << at;
#endif
  return mask;
}

inline u64 positions_of(char byte, const char* bytes) { return positions_of(byte, byte, bytes); }

class Scanner {
 public:
  static constexpr u64 step = 64;

  /// `text` starts a line, which may lie inside a quoted field.
  Scanner(std::string_view text, Dialect dialect, bool in_quotes = false)
      : text_(text), dialect_(dialect), in_quotes_(in_quotes ? ~u64{0} : 0) {}

  /// Moves to the next 64 bytes, and returns false if there are none.
  [[gnu::always_inline]] bool next() {
    if (end_ >= text_.size()) return false;
    const char* bytes = text_.data() + end_;
    std::array<char, step> last;
    u64 within = ~u64{0};
    if (text_.size() - end_ < step) [[unlikely]] {
      last.fill(0);
      within = (u64{1} << text_.copy(last.data(), step, end_)) - 1;
      bytes = last.data();
    }
    scan(bytes, positions_of('\n', '\r', bytes));
    separators_ &= within;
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
  [[nodiscard]] bool in_quotes() const { return in_quotes_ != 0; }

  /// Whether two scanners at one position will agree from there on.
  [[nodiscard]] bool agrees_with(const Scanner& other) const {
    return in_quotes_ == other.in_quotes_ && after_quote_ == other.after_quote_;
  }

 private:
  static u64 prefix_xor(u64 bits) {
    for (u32 shift = 1; shift < step; shift *= 2) bits ^= bits << shift;
    return bits;
  }

  [[gnu::always_inline]] void scan(const char* bytes, u64 line_ends) {
    u64 quotes = dialect_.quotes ? positions_of('"', bytes) : 0;
    u64 separators = positions_of(dialect_.separator, bytes);
    u64 padding = 0;
    if (dialect_.padded) {
      padding = positions_of(' ', '\t', bytes);
      if (dialect_.separator == ' ') separators |= padding;
      padding &= ~separators;
    }

    // A field starts after a delimiter. The sum carries each start across the padding behind it.
    const u64 delimiters = separators | line_ends;
    u64 starts = delimiters << 1 | at_start_;
    starts |= ((starts & padding) + padding) ^ padding;

    // A quote opens at the start of a field, or right after a closing one. Any other that seems to
    // open is plain text, which changes what the later ones do.
    u64 quoted = in_quotes_;
    while (quotes != 0) {
      quoted = prefix_xor(quotes) ^ in_quotes_;
      const u64 plain = quotes & quoted & ~(starts | quotes << 1 | after_quote_);
      if (plain == 0) [[likely]]
        break;
      quotes ^= plain & -plain;
      quoted = in_quotes_;
    }
    separators_ = separators & ~quoted;
    line_ends_ = line_ends & ~quoted;
    strays_ = ((quotes & ~quoted) << 1 | (after_quote_ & ~in_quotes_)) & ~(quotes | delimiters);
    in_quotes_ = -(quoted >> 63);
    at_start_ = (delimiters | (starts & padding)) >> 63;
    after_quote_ = quotes >> 63;
  }

  std::string_view text_;
  Dialect dialect_;
  u64 end_ = 0;
  u64 separators_ = 0;
  u64 line_ends_ = 0;
  u64 strays_ = 0;

  // What is known of the next byte.
  u64 in_quotes_;  // All bits or none. The others have only the lowest.
  u64 at_start_ = 1;
  u64 after_quote_ = 0;
};

}  // namespace lexrow::csv
