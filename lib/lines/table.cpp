#include "lines/table.hpp"

#include <algorithm>
#include <utility>

#include "base/failure.hpp"
#include "csv/number.hpp"
#include "csv/reader.hpp"
#include "keys/bytes.hpp"

namespace lexrow::lines {
namespace {

using Names = std::vector<std::string>;

constexpr const char* one_column_advice =
    "; -t names another separator, and --header N takes in a title";

struct NamedKey {
  std::string_view name;
  std::string_view modifiers;
};

/// The columns that have exactly this name. If there are none, those whose name differs only in
/// the case of ASCII letters and in the blanks around it.
std::vector<u64> columns_named(std::string_view name, const Names& names) {
  std::vector<u64> exact;
  std::vector<u64> close;
  for (u64 i = 0; i < names.size(); ++i) {
    if (names[i] == name) exact.push_back(i);
    if (std::ranges::equal(csv::trim_blanks(names[i]), csv::trim_blanks(name), {}, keys::to_upper,
                           keys::to_upper)) {
      close.push_back(i);
    }
  }
  return exact.empty() ? close : exact;
}

/// Reads NAME[:OPTS]. A name may have a colon of its own, so the whole text is tried first.
NamedKey parse_named_key(std::string_view text, const Names& names) {
  const std::size_t colon = text.find_last_not_of(keys::modifier_letters);
  if (colon == std::string_view::npos || text[colon] != ':' ||
      !columns_named(text, names).empty()) {
    return {text, {}};
  }
  return {text.substr(0, colon), text.substr(colon + 1)};
}

bool has_all_names(const Names& names, const std::vector<LineKey>& given) {
  return std::ranges::all_of(given, [&](const LineKey& key) {
    return !key.fields.empty() ||
           !columns_named(parse_named_key(key.column, names).name, names).empty();
  });
}

u64 count_named(const Names& names) {
  return std::ranges::count_if(names, [](const std::string& name) { return !name.empty(); });
}

/// Whether all cells behind the first are empty, as a spreadsheet pads a title.
bool has_only_a_first(const auto& cells) {
  return std::all_of(cells.begin() + 1, cells.end(), [](auto& cell) { return cell.empty(); });
}

[[noreturn]] void fail_unknown(std::string_view name, const Names& names, const std::string& file) {
  std::string message = file + " has no column " + quote(name) + "; its columns are ";
  for (const std::string& known : names) {
    message.append(&known == names.data() ? "" : ", ").append(quote(known));
  }
  if (count_named(names) <= 1) message += one_column_advice;
  reject(message);
}

}  // namespace

HeaderRecord::HeaderRecord(std::string_view text, std::optional<char> given_separator)
    : separator(given_separator ? *given_separator : csv::find_separator(text)) {
  csv::Reader reader(text, {.separator = separator});
  if (!reader.next()) return;
  std::string buffer;
  for (const std::string_view field : reader.fields())
    names.emplace_back(csv::unquote(field, buffer));
  size = reader.position();
  for (const std::string_view end : {"\r", "\n", "\r\n"}) {
    if (!reader.unclosed() && reader.record().ends_with(end)) line_end = end;
  }
}

void find_columns(const std::vector<LineKey>& given, const std::vector<HeaderRecord>& header,
                  const std::string& file, keys::Ordering& ordering) {
  if (header.empty()) return;
  // A title may be spelled like a column, so the record with the most names counts.
  const auto fit = [&](const HeaderRecord& record) {
    return std::pair(has_all_names(record.names, given), count_named(record.names));
  };
  const Names& names = std::ranges::max_element(header, {}, fit)->names;
  for (u64 i = 0; i < given.size(); ++i) {
    if (!given[i].fields.empty()) continue;
    const auto [name, modifiers] = parse_named_key(given[i].column, names);
    const std::vector<u64> columns = columns_named(name, names);
    if (columns.empty()) fail_unknown(name, names, file);
    if (columns.size() > 1) {
      reject(file + " has " + std::to_string(columns.size()) + " columns named " + quote(name) +
             "; choose one with -k");
    }
    ordering.keys[i] = keys::key_of_column(columns.front(), modifiers);
  }
  ordering.column_names = names;
}

void require_columns(const HeaderRecord& header, const keys::Ordering& ordering,
                     const std::string& file) {
  const auto is_further = [](const keys::Key& key) { return key.begin.fields > 0; };
  if (header.names.size() > 1 || std::ranges::none_of(ordering.keys, is_further)) return;
  fail_malformed(file, std::string("its header has only one column") + one_column_advice);
}

void require_no_title(const HeaderRecord& header, std::string_view sample,
                      std::optional<char> given_separator, const std::string& file) {
  if (!has_only_a_first(header.names)) return;
  const bool shows_separator = header.names.size() > 1 || given_separator;
  const char separator = shows_separator ? header.separator : csv::find_separator(sample);
  for (csv::Reader reader(sample, {.separator = separator}); reader.next();) {
    if (has_only_a_first(reader.fields())) continue;
    fail_malformed(file, "its header, " + quote(header.names.front()) +
                             ", names one column, but the records have more" + one_column_advice +
                             "; --header 1 sorts the file as it is");
  }
}

void require_all_names(const HeaderRecord& header, std::string_view sample,
                       const std::string& file) {
  bool has_records = false;
  for (csv::Reader reader(sample, {.separator = header.separator}); reader.next();) {
    const auto fields = reader.fields();
    if (reader.unclosed() || (fields.size() == 1 && fields.front().empty())) continue;
    if (fields.size() != header.names.size() + 1) return;
    has_records = has_records || !fields.back().empty();
  }
  if (!has_records) return;
  fail_malformed(file,
                 "its records have one column more than its header, so the names may be shifted; "
                 "choose the columns with -k, or use --header 1 if the last one has no name");
}

char find_decimal_mark(std::string_view sample, const keys::Ordering& ordering) {
  const char separator = ordering.separator.value_or(',');
  const auto is_numeric = [](const keys::Key& key) { return key.has('n'); };
  if (std::ranges::none_of(ordering.keys, is_numeric)) return '.';
  std::string buffer;
  bool must_choose = separator == ',';
  for (csv::Reader reader(sample, {.separator = separator}); reader.next();) {
    for (const keys::Key& key : ordering.keys) {
      if (!is_numeric(key) || key.begin.fields >= reader.fields().size()) continue;
      const std::string_view text =
          csv::trim_blanks(csv::unquote(reader.fields()[key.begin.fields], buffer));
      if (const char mark = csv::shown_decimal_mark(text)) return mark;
      must_choose = must_choose || csv::doubtful_mark(text) != 0;
    }
  }
  return must_choose ? csv::usual_decimal_mark(separator) : '\0';
}

}  // namespace lexrow::lines
