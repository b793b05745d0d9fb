// How the start of a table tells its separator and its decimal mark.
#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <tuple>

#include "base/basics.hpp"

namespace lexrow::csv {

/// How well one separator explains some records.
class SeparatorFit {
 public:
  /// Takes the fields of the next record, with their quotes. Returns whether it wants more.
  bool add(std::span<const std::string_view> fields);

  [[nodiscard]] bool splits_any() const { return unsplit_ < records_; }
  /// Lower is better.
  [[nodiscard]] auto flaws() const {
    return std::tuple(is_irregular_, misfits_, unsplit_, rivals_);
  }

 private:
  u64 records_ = 0;
  u64 width_ = 0;
  bool is_irregular_ =
      false;  // Unless the first record splits cleanly, and all into as many fields.
  u64 unsplit_ = 0;
  u64 rivals_ = 0;   // The other separators that are left within fields.
  u64 misfits_ = 0;  // The records that are unsplit, or have such a rival.
};

/// The one of tab, semicolon, bar and comma that fits best, or the comma if none splits a record.
/// `read` passes the sample's records, as one of them splits them, to the fit.
char find_separator(std::string_view sample,
                    const std::function<void(char separator, SeparatorFit& fit)>& read);

/// Collects what numbers say about the decimal mark.
class DecimalMarkFinder {
 public:
  /// Takes a field's text, which need not be a number.
  void add(std::string_view text);

  /// The mark of the first number that only one mark can read, such as 1,5, or else 0.
  [[nodiscard]] char shown() const { return shown_; }
  /// Whether another number shows the other mark.
  [[nodiscard]] bool shows_both() const { return shows_both_; }
  /// Whether a number such as 1.234 has this mark, which may also group thousands.
  [[nodiscard]] bool doubts(char mark) const {
    return mark == '.' ? doubts_point_ : mark == ',' && doubts_comma_;
  }

 private:
  char shown_ = 0;
  bool shows_both_ = false;
  bool doubts_point_ = false;
  bool doubts_comma_ = false;
};

/// The mark to assume when no number shows one. It is 0 for a tab, which spreadsheets use in every
/// country.
constexpr char usual_decimal_mark(char separator) {
  if (separator == '\t') return 0;
  return separator == ';' ? ',' : '.';
}

}  // namespace lexrow::csv
