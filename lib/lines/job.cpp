#include "lines/job.hpp"

#include <algorithm>
#include <utility>

#include "base/failure.hpp"
#include "exec/context_state.hpp"

namespace lexrow::lines {
namespace {

constexpr u64 least_memory = 1024;
constexpr const char* no_random_order = "random order is not supported; use shuf";

keys::Ordering parse_ordering(const LineOptions& options) {
  keys::Ordering ordering{.separator = options.separator};
  for (const LineKey& key : options.keys) {
    ordering.keys.push_back(key.fields.empty() ? keys::Key{} : keys::parse_key(key.fields));
  }
  for (const auto& [offset, length] : options.key_bytes) {
    ordering.keys.push_back({.begin = {.bytes = offset}, .end = {{.bytes = offset + length}}});
  }
  if (ordering.keys.empty()) ordering.keys.emplace_back();
  if (options.csv) ordering.syntax = keys::Syntax::csv;
  if (options.record_size > 0) ordering.syntax = keys::Syntax::binary;
  // Each key of CSV sees to its own direction, because missing numbers come last in both.
  ordering.descending = options.descending && !options.csv;
  if (!options.locale.empty() && options.locale != "C" && options.locale != "POSIX") {
    ordering.collation = std::make_shared<keys::Collation>(options.locale);
  }
  return ordering;
}

/// Whether the keys give the same order, and the same ties, as whole lines do.
bool orders_like_whole_lines(const keys::Ordering& ordering, bool line_breaks_ties) {
  const keys::Key& key = ordering.keys.front();
  return ordering.syntax != keys::Syntax::csv && ordering.keys.size() == 1 &&
         key.begin.fields == 0 && key.begin.bytes == 0 &&
         key.modifiers.find_first_not_of('r') == std::string::npos &&
         key.has('r') == ordering.descending &&
         (!key.end || (key.end->fields == 0 && line_breaks_ties && !ordering.collation));
}

/// Chooses what a code is made of, and changes the keys to suit.
runs::Code choose_code(keys::Ordering& ordering, bool line_breaks_ties) {
  const bool whole_lines = orders_like_whole_lines(ordering, line_breaks_ties);
  if (ordering.collation) {
    if (line_breaks_ties && !whole_lines) {
      ordering.keys.push_back({.modifiers = ordering.descending ? "r" : ""});
    }
    return runs::Code::keys;
  }
  if (!whole_lines) return line_breaks_ties ? runs::Code::keys_and_line : runs::Code::keys;
  ordering.keys.clear();
  return runs::Code::line;
}

}  // namespace

Job::Job(Context& given_context, const LineOptions& options, Task task, u64 memory_limit)
    : context(given_context),
      pool(detail::ContextState::of(context).pool()),
      memory(std::max(memory_limit, least_memory)),
      options_(checked_options(options, task)),
      task_(task),
      directory_(detail::ContextState::of(context).options().temporary_directory),
      given_(parse_ordering(options_)),
      plan_{.format = {.layout = {.delimiter = options.zero_terminated ? '\0' : '\n',
                                  .record_size = options.record_size}}},
      heading_(options_, plan_.format.layout, memory / 32, directory_, pool) {
  keys::Ordering ordering = given_;
  settle_keys(ordering);
  if (!options_.csv) {
    settle_plan(std::move(ordering));
  } else {
    plan_.format.layout.csv_separator = ',';
  }
}

bool Job::take_heading(runs::Input& input) {
  if (!heading_.take(input)) return false;
  if (!encoder_) settle_table(input);
  return encoder_.has_value();
}

void Job::settle_table(const runs::Input& input) {
  std::string_view sample = std::string_view(input.peeked).substr(0, Heading::sample_bytes);
  if (sample.size() == Heading::sample_bytes)
    sample = sample.substr(0, sample.find_last_of("\r\n"));
  sample.remove_prefix(std::min(sample.find_first_not_of("\r\n"), sample.size()));
  const std::vector<HeaderRecord>& header = heading_.header();
  const HeaderRecord model =
      header.empty() ? HeaderRecord(sample, heading_.separator()) : header.back();

  keys::Ordering ordering = given_;
  ordering.separator = model.separator;
  find_columns(options_.keys, header, input.name, ordering);
  settle_keys(ordering);
  if (input.peeked.empty()) return;
  if (!header.empty()) require_columns(model, ordering, input.name);
  if (!header.empty() && !options_.header) {
    require_no_title(model, sample, heading_.separator(), input.name);
    if (has_named_key(options_.keys)) require_all_names(model, sample, input.name);
  }
  ordering.decimal_mark = options_.decimal_mark.value_or(find_decimal_mark(sample, ordering));
  plan_.format.layout.csv_separator = model.separator;
  if (!model.line_end.empty()) plan_.format.layout.csv_line_end = model.line_end;
  // In a table of one column, an empty line is an empty value.
  plan_.format.skips_empty_lines = model.names.size() > 1;
  settle_plan(std::move(ordering));
}

void Job::settle_keys(keys::Ordering& ordering) const {
  if (options_.modifiers.find('R') != std::string::npos) reject(no_random_order);
  for (keys::Key& key : ordering.keys) {
    // A check may hold R keys to any order that keeps equal ones together, so byte order will do.
    if (key.has('R') && task_ != Task::check) reject(no_random_order);
    keys::settle_modifiers(key, options_.modifiers);
  }
}

void Job::settle_plan(keys::Ordering ordering) {
  const bool frequencies = options_.output == LineOutput::frequencies;
  runs::Format& format = plan_.format;
  format.descending = ordering.descending;
  format.code =
      choose_code(ordering, !options_.stable && !options_.unique && !options_.csv && !frequencies);
  format.encoder = &encoder_.emplace(std::move(ordering));
  plan_.unique = options_.unique;
  plan_.top = options_.top;
  plan_.orders_by_tag = frequencies || options_.input_order;

  if (options_.output == LineOutput::order) plan_.form = Form::position;
  if (frequencies) plan_.form = Form::count_and_keys;
  if (options_.output == LineOutput::counts) {
    // The first few lines and their counts need no memory for the repeats.
    const bool counts_early = plan_.top != no_limit && task_ == Task::sort && !options_.unique &&
                              plan_.ties_are_repeats();
    plan_.form = counts_early ? Form::count_and_line : Form::repeats;
  }
  if (plan_.form == Form::position || options_.input_order || task_ == Task::check) {
    format.tags = runs::Tags::positions;
  }
  if (frequencies || plan_.form == Form::count_and_line) format.tags = runs::Tags::counts;
  plan_.hashes = plan_.orders_by_tag || format.tags == runs::Tags::counts;
}

}  // namespace lexrow::lines
