#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "csv/scanner.hpp"

namespace lexrow::csv {

/// Reads records and their fields from a text that starts with a record.
class Reader {
 public:
  Reader(std::string_view text, Dialect dialect)
      : text_(text), dialect_(dialect), scanner_(text, dialect) {}

  /// Moves to the next record, and returns false if there is none. Only the first `most_fields`
  /// are split off; the fewer, the faster.
  bool next(u64 most_fields = ~u64{0});

  /// As it came, with its line end. The last record may have none.
  [[nodiscard]] std::string_view record() const { return {text_.data() + begin_, end_ - begin_}; }
  /// With their quotes. An empty line has one empty field.
  [[nodiscard]] std::span<const std::string_view> fields() const { return fields_; }
  /// Whether the record's last field opens a quote that the text never closes.
  [[nodiscard]] bool unclosed() const { return end_ == text_.size() && scanner_.in_quotes(); }
  /// The bytes up to the end of the record.
  [[nodiscard]] u64 position() const { return end_; }

 private:
  u64 next_delimiter(bool line_ends_only);
  void drop_padding();

  std::string_view text_;
  Dialect dialect_;
  Scanner scanner_;
  u64 delimiters_ = 0;  // Those of the scanner's that are still to come.
  u64 begin_ = 0;
  u64 end_ = 0;
  std::vector<std::string_view> fields_;
};

/// A field's text, without its quotes and with doubled quotes made single. It lies in `field`, or
/// if it has to be rewritten, in `buffer`.
std::string_view unquote(std::string_view field, std::string& buffer);

/// The same for a field as it stands in a record of the dialect, with any padding.
std::string_view text_of(std::string_view field, Dialect dialect, std::string& buffer);

/// Whether more than blanks follows the field's closing quote.
bool has_text_after_quote(std::string_view field);

/// The separator that a first line such as "sep=;" names, as it does for spreadsheets.
std::optional<char> named_separator(std::string_view text);

/// Whether a byte can stand between numbers.
constexpr bool can_separate(char byte) {
  return std::string_view("\"\r\n.+-0123456789").find(byte) == std::string_view::npos;
}

inline std::string_view trim_blanks(std::string_view text) {
  const auto is_blank = [](char byte) { return byte == ' ' || byte == '\t'; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

}  // namespace lexrow::csv
