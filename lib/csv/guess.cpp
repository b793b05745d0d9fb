#include "csv/guess.hpp"

#include <algorithm>
#include <optional>

#include "csv/number.hpp"
#include "csv/reader.hpp"

namespace lexrow::csv {
namespace {

/// Of two that fit equally well, the earlier wins: in "1;2,5" the comma is a decimal mark.
constexpr std::string_view separators = "\t;|,";
constexpr u64 records_that_judge = 1000;

/// The separators within a field, except those in quotes, in a number or in prose.
u64 count_rivals(std::string_view field) {
  if (field.starts_with('"') && !has_text_after_quote(field)) return 0;
  u64 count = 0;
  for (u64 i = 0; i < field.size(); ++i) {
    const bool is_prose = field.substr(i).starts_with(", ");
    count += !is_prose && std::ranges::count(separators, field[i]) > 0;
  }
  const bool is_number = count > 0 && (number_key(field, ',') != not_a_number ||
                                       number_key(field, '.') != not_a_number);
  return is_number ? 0 : count;
}

}  // namespace

bool SeparatorFit::add(std::span<const std::string_view> fields) {
  if (fields.empty() || (fields.size() == 1 && trim_blanks(fields.front()).empty())) return true;
  u64 rivals = 0;
  for (const std::string_view field : fields) rivals += count_rivals(trim_blanks(field));
  if (records_ == 0) width_ = fields.size();
  is_irregular_ = is_irregular_ || fields.size() != width_ || (records_ == 0 && rivals > 0);
  unsplit_ += fields.size() == 1;
  rivals_ += rivals;
  misfits_ += fields.size() == 1 || rivals > 0;
  return ++records_ < records_that_judge;
}

char find_separator(std::string_view sample,
                    const std::function<void(char separator, SeparatorFit& fit)>& read) {
  char best = ',';
  std::optional<SeparatorFit> best_fit;
  for (const char separator : separators) {
    if (sample.find(separator) == std::string_view::npos) continue;
    SeparatorFit fit;
    read(separator, fit);
    if (!fit.splits_any() || (best_fit && fit.flaws() >= best_fit->flaws())) continue;
    best = separator;
    best_fit = fit;
  }
  return best;
}

void DecimalMarkFinder::add(std::string_view text) {
  if (std::ranges::none_of(text, [](char byte) { return byte == '.' || byte == ','; })) return;
  if (const char mark = shown_decimal_mark(text)) {
    if (shown_ == 0) shown_ = mark;
    shows_both_ = shows_both_ || mark != shown_;
  } else if (const char doubtful = doubtful_mark(text)) {
    (doubtful == '.' ? doubts_point_ : doubts_comma_) = true;
  }
}

}  // namespace lexrow::csv
