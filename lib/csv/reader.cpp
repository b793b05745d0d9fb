#include "csv/reader.hpp"

#include <algorithm>
#include <bit>

namespace lexrow::csv {

/// The end of the text counts as one.
inline u64 Reader::next_delimiter(bool line_ends_only) {
  while (true) {
    const u64 wanted = line_ends_only ? delimiters_ & scanner_.line_ends() : delimiters_;
    if (wanted != 0) {
      delimiters_ &= ~(wanted ^ (wanted - 1));
      return scanner_.position() + std::countr_zero(wanted);
    }
    if (!scanner_.next()) return text_.size();
    delimiters_ = scanner_.separators() | scanner_.line_ends();
  }
}

bool Reader::next(u64 most_fields) {
  if (end_ == text_.size()) return false;
  begin_ = end_;
  fields_.clear();
  const bool runs = dialect_.padded && dialect_.separator == ' ';
  u64 at = 0;
  for (u64 start = begin_;; start = at + 1) {
    const bool has_all = fields_.size() >= most_fields;
    at = next_delimiter(has_all);
    const bool is_last = at == text_.size() || text_[at] == '\n' || text_[at] == '\r';
    const bool is_field = !runs || at > start || (is_last && fields_.empty());
    if (is_field && !has_all) fields_.emplace_back(text_.data() + start, at - start);
    if (is_last) break;
  }
  if (at + 1 < text_.size() && text_[at] == '\r' && text_[at + 1] == '\n') {
    at = next_delimiter(true);
  }
  end_ = std::min(at + 1, text_.size());
  if (dialect_.padded && !runs) drop_padding();
  return true;
}

void Reader::drop_padding() {
  for (std::string_view& field : fields_) field = trim_blanks(field);
}

std::string_view unquote(std::string_view field, std::string& buffer) {
  if (!field.starts_with('"')) return field;
  field.remove_prefix(1);
  u64 quote = field.find('"');
  if (quote >= field.size() - 1) return field.substr(0, quote);
  buffer.clear();
  for (bool doubled = true; doubled && quote != std::string_view::npos; quote = field.find('"')) {
    doubled = field.substr(quote + 1).starts_with('"');
    buffer.append(field.substr(0, quote + (doubled ? 1 : 0)));
    field.remove_prefix(quote + (doubled ? 2 : 1));
  }
  return buffer.append(field);
}

std::string_view text_of(std::string_view field, Dialect dialect, std::string& buffer) {
  if (dialect.padded) field = trim_blanks(field);
  return dialect.quotes ? unquote(field, buffer) : field;
}

bool has_text_after_quote(std::string_view field) {
  if (!field.starts_with('"')) return false;
  u64 quote = field.find('"', 1);
  while (quote < field.size() - 1 && field[quote + 1] == '"') quote = field.find('"', quote + 2);
  return quote < field.size() && !trim_blanks(field.substr(quote + 1)).empty();
}

std::optional<char> named_separator(std::string_view text) {
  std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  if (line.size() > 1 && line.front() == '"' && line.back() == '"') {
    line = line.substr(1, line.size() - 2);
  }
  const bool names_one = line.size() == 5 && (line.starts_with("sep=") || line.starts_with("SEP="));
  return names_one && can_separate(line.back()) ? std::optional(line.back()) : std::nullopt;
}

}  // namespace lexrow::csv
