#include "lines/csv_header.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "base/failure.hpp"
#include "csv/number.hpp"
#include "csv/unit.hpp"
#include "keys/bytes.hpp"
#include "lines/conflicts.hpp"

namespace lexrow::lines {
namespace {

using Names = std::vector<std::string>;

constexpr u64 records_that_judge = 100;
constexpr const char* one_column_advice =
    "; `separator` names another separator, and `header` counts the lines of a title and a header";

/// Looks up the columns of a header by name.
class Columns {
 public:
  explicit Columns(const Names& names) {
    for (u64 i = 0; i < names.size(); ++i) {
      exact_[names[i]].push_back(i);
      close_[folded(names[i])].push_back(i);
    }
  }

  /// Those that have exactly this name. If there are none, those whose name differs only in the
  /// case of ASCII letters and in the blanks around it.
  [[nodiscard]] std::span<const u64> named(std::string_view name) const {
    if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
    if (const auto found = close_.find(folded(name)); found != close_.end()) return found->second;
    return {};
  }

  /// A name may have a colon of its own, so the whole text is tried first.
  [[nodiscard]] keys::NamedKey parse(std::string_view text) const {
    return named(text).empty() ? keys::parse_named_key(text) : keys::NamedKey{text, {}};
  }

  [[nodiscard]] bool has_all(const std::vector<LineKey>& given) const {
    return std::ranges::all_of(given, [&](const LineKey& key) {
      return !is_named(key) || !named(parse(key.column).name).empty();
    });
  }

 private:
  static std::string folded(std::string_view name) {
    std::string capitals(csv::trim_blanks(name));
    std::ranges::transform(capitals, capitals.begin(), keys::to_upper);
    return capitals;
  }

  std::map<std::string_view, std::vector<u64>> exact_;
  std::map<std::string, std::vector<u64>> close_;
};

u64 count_named(const Names& names) {
  return std::ranges::count_if(names, [](const std::string& name) { return !name.empty(); });
}

[[noreturn]] void fail_unknown(std::string_view name, const Names& names, const std::string& file) {
  std::string message = file + " has no column " + quote(name) + "; its columns are ";
  for (const std::string& known : names) {
    message.append(&known == names.data() ? "" : ", ").append(quote(known));
  }
  if (count_named(names) <= 1) message += one_column_advice;
  reject(message);
}

/// A record that has text, and where it lies in the sample.
struct Candidate {
  HeaderRecord record;
  u64 offset;
  bool follows_gap;
};

std::vector<Candidate> read_candidates(std::string_view sample, csv::Dialect dialect) {
  std::vector<Candidate> candidates;
  bool follows_gap = false;
  for (csv::Reader reader(sample, dialect);
       candidates.size() < records_that_judge && reader.next();) {
    HeaderRecord record(reader, dialect);
    const bool is_gap = record.width() == 0;
    const u64 offset = reader.position() - reader.record().size();
    if (!is_gap) candidates.push_back({std::move(record), offset, follows_gap});
    follows_gap = is_gap;
  }
  return candidates;
}

bool is_missing(std::string_view text) {
  return csv::number_key(csv::trim_blanks(text), '.') == csv::missing_key;
}

/// A number, an amount or a date.
bool is_value(std::string_view text) {
  text = csv::trim_blanks(text);
  return !is_missing(text) &&
         (csv::number_key(text, '.') != csv::not_a_number ||
          csv::number_key(text, ',') != csv::not_a_number || !csv::unit_of(text).empty() ||
          keys::read_date(text, {}, /*all=*/true).orders != 0);
}

bool has_column_of_values(std::span<const Candidate> records, u64 columns) {
  for (u64 column = 0; column < columns; ++column) {
    u64 values = 0;
    const bool has_no_text = std::ranges::all_of(records, [&](const Candidate& below) {
      const Names& cells = below.record.names;
      return column >= cells.size() || is_missing(cells[column]) ||
             (is_value(cells[column]) && ++values > 0);
    });
    if (has_no_text && values > 0) return true;
  }
  return false;
}

/// It takes two signs, so that a record is not mistaken for the header.
bool is_evident_header(std::span<const Candidate> records, u64 index, u64 width_above) {
  const Candidate& candidate = records[index];
  const Names& names = candidate.record.names;
  if (std::ranges::any_of(names, is_value)) return false;
  // A spreadsheet pads a title to the width of the table.
  const bool is_padded = names.size() > 2 && records.front().record.names.size() == names.size();
  return int{width_above <= 1} + int{candidate.follows_gap || is_padded} +
             int{has_column_of_values(records.subspan(index + 1), names.size())} >=
         2;
}

}  // namespace

HeaderRecord::HeaderRecord(const csv::Reader& reader, csv::Dialect dialect) {
  std::string buffer;
  for (const std::string_view field : reader.fields()) {
    names.emplace_back(csv::text_of(field, dialect, buffer));
  }
  for (const std::string_view end : {"\r", "\n", "\r\n"}) {
    if (!reader.unclosed() && reader.record().ends_with(end)) line_end = end;
  }
  text = reader.record().substr(0, reader.record().size() - line_end.size());
}

u64 HeaderRecord::width() const {
  u64 width = names.size();
  while (width > 0 && csv::trim_blanks(names[width - 1]).empty()) --width;
  return width;
}

u64 size_of_title(std::string_view sample, csv::Dialect dialect, const std::vector<LineKey>& keys,
                  const std::string& file) {
  const std::vector<Candidate> records = read_candidates(sample, dialect);
  if (records.empty()) return sample.size();
  std::optional<u64> named;
  std::optional<u64> evident;
  u64 widest = 0;
  for (u64 i = 0; i < records.size(); ++i) {
    const HeaderRecord& record = records[i].record;
    if (record.width() <= widest) continue;
    // A title may be spelled like a column, so the last that has the names counts.
    if (has_named_key(keys) && Columns(record.names).has_all(keys)) named = i;
    if (i > 0 && !evident && is_evident_header(records, i, widest)) evident = i;
    widest = record.width();
  }
  const Candidate& header = records[named.value_or(evident.value_or(0))];
  if (header.record.width() == 1 && widest > 1) {
    fail_malformed(file, "its header, " + quote(header.record.names.front()) +
                             ", names one column, but the records have more" + one_column_advice +
                             "; `header = 1` sorts the file as it is");
  }
  return header.offset;
}

u64 size_of_title_above(const HeaderRecord& header, std::string_view sample, csv::Dialect dialect) {
  const std::vector<Candidate> records = read_candidates(sample, dialect);
  for (const Candidate& candidate : records) {
    if (candidate.record.width() >= header.width()) return candidate.offset;
  }
  return records.empty() ? sample.size() : records.front().offset;
}

void find_columns(const std::vector<LineKey>& given, const std::vector<HeaderRecord>& header,
                  const std::string& file, keys::Ordering& ordering) {
  if (header.empty()) return;
  // A title may be spelled like a column, so the record with the most names counts.
  const auto fit = [&](const HeaderRecord& record) {
    return std::pair(Columns(record.names).has_all(given), count_named(record.names));
  };
  const Names& names = std::ranges::max_element(header, {}, fit)->names;
  const Columns columns(names);
  for (u64 i = 0; i < given.size(); ++i) {
    if (!is_named(given[i])) continue;
    const auto [name, modifiers] = columns.parse(given[i].column);
    const std::span<const u64> found = columns.named(name);
    if (found.empty()) fail_unknown(name, names, file);
    if (found.size() > 1) {
      reject(file + " has " + std::to_string(found.size()) + " columns named " + quote(name) +
             "; choose one with `fields`");
    }
    ordering.keys[i] = keys::key_of_column(found.front(), modifiers);
  }
  ordering.csv.names = names;
}

}  // namespace lexrow::lines
