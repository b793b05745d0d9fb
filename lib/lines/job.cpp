#include "lines/job.hpp"

#include <algorithm>
#include <utility>

#include "base/failure.hpp"
#include "exec/context_state.hpp"
#include "lines/ordering.hpp"
#include "lines/survey.hpp"

namespace lexrow::lines {
namespace {

constexpr u64 least_memory = 1024;
/// A sample grows up to this size while it leaves open which number of a date is the day.
constexpr u64 largest_sample = u64{16} << 20;

u64 memory_of(Context& context, const LineOptions& options) {
  const u64 all = options.buffer_size > 0 ? options.buffer_size
                                          : detail::ContextState::of(context).memory_budget();
  return std::max(all / (has_key_files(options) ? 2 : 1), least_memory);
}

bool has_dates(const keys::Ordering& ordering) {
  return std::ranges::any_of(ordering.keys, [](const keys::Key& key) { return key.has('D'); });
}

/// Whether the options read more into the text than GNU sort's do, for which lines are just bytes.
bool reads_text(const LineOptions& options, Task task, keys::Ordering ordering) {
  settle_keys(options, task, ordering);
  return options.record_size == 0 &&
         (is_table(options) || has_key_files(options) || task == Task::collect_keys ||
          options.counted || has_dates(ordering));
}

}  // namespace

Job::Job(Context& given_context, const LineOptions& options, Task task, JobSetup given_setup)
    : context(given_context),
      pool(detail::ContextState::of(context).pool()),
      observer(detail::ContextState::of(context).observer()),
      setup(std::move(given_setup)),
      memory(memory_of(context, options)),
      options_(checked_options(options, task)),
      task_(task == Task::merge && merges_by_sorting(options_) ? Task::sort : task),
      given_(parse_ordering(options_, task_)),
      sample_bytes_(reads_text(options_, task_, given_) ? Sample::usual_bytes : 0),
      heading_(options_, plan_.format.layout,
               {.takes_mark = sample_bytes_ > 0, .numbers_all_lines = task == Task::check}, pool) {
  plan_.format.layout = {.delimiter = options_.zero_terminated ? '\0' : '\n',
                         .record_size = options_.record_size};
  settle({}, {});
  is_settled_ = sample_bytes_ == 0;
}

bool Job::take_heading(runs::Input& input) {
  return heading_.take(input) && (is_settled_ || settle_by_sample(input));
}

bool Job::settle_by_sample(runs::Input& input) {
  while (true) {
    const bool at_end = input.source_ended && input.ends_file;
    if (const auto sample =
            Sample::of(input.peeked, sample_bytes_, plan_.format.layout.delimiter, at_end)) {
      first_file_ = input.name;
      if (settle(sample->text, input.name) || sample->is_all || sample_bytes_ >= largest_sample) {
        const std::string_view nothing = plan_.format.blanks == runs::Blanks::kept ? "" : " \r\n";
        is_settled_ = !sample->is_all || sample->text.find_first_not_of(nothing) != nothing.npos;
        return is_settled_;
      }
      sample_bytes_ *= 4;
    } else if (input.source_ended) {
      return false;
    } else {
      input.peek(std::max<u64>(input.peeked.size() / 2, Sample::usual_bytes), pool);
    }
  }
}

/// Returns false if more lines might tell more.
bool Job::settle(std::string_view lines, const std::string& file) {
  keys::Ordering ordering = given_;
  runs::Layout layout = plan_.format.layout;
  if (options_.csv) {
    settle_csv(lines, file, ordering);
    layout.csv = ordering.csv.dialect;
  }
  const std::vector<HeaderRecord>& header = heading_.header();
  if (!header.empty() && !header.back().line_end.empty()) {
    layout.line_end = header.back().line_end;
  } else if (const u64 end = lines.find_first_of(options_.csv ? "\r\n" : "\n");
             end < lines.size()) {
    const bool is_crlf = lines.substr(std::max<u64>(end, 1) - 1, 3).find("\r\n") != lines.npos;
    layout.line_end = is_crlf ? "\r\n" : lines[end] == '\r' ? "\r" : "\n";
  }
  ordering.ignores_cr = has_key_files(options_) && layout.line_end == "\r\n";
  settle_keys(options_, task_, ordering);
  const bool is_complete = settle_values(lines, layout, options_.decimal_mark, ordering);
  const bool has_all_keys = !options_.csv || !header.empty() || !has_named_key(options_.keys);
  if (has_all_keys && !options_.date_format.empty() && !has_dates(ordering)) {
    reject("`date_format` needs a key with the modifier D");
  }

  keys::Ordering keys_alone = ordering;
  plan_ = make_plan(options_, task_, setup.encodes_lines, ordering);
  plan_.format.layout = layout;
  // In a table of one column, an empty line is an empty value.
  if (options_.jsonl || ordering.csv.columns > 1) {
    plan_.format.blanks = task_ == Task::check ? runs::Blanks::skipped : runs::Blanks::uncounted;
  }
  plan_.format.encoder = &encoder_.emplace(std::move(ordering));
  if (!plan_.code_is_key && has_key_files(options_)) key_encoder_.emplace(std::move(keys_alone));
  return is_complete;
}

void Job::settle_csv(std::string_view records, const std::string& file, keys::Ordering& ordering) {
  const std::vector<HeaderRecord>& header = heading_.header();
  ordering.csv = {.dialect = heading_.dialect(),
                  .has_header = !header.empty(),
                  .quotes_are_guessed = !options_.quotes};
  for (const HeaderRecord& record : header) {
    ordering.csv.columns = std::max<u64>(ordering.csv.columns, record.names.size());
  }
  find_columns(options_.keys, header, file, ordering);
  settle_width(records, options_.header.has_value(), file, ordering);
}

void Job::write_heading(base::Sink& sink) const {
  heading_.write_to(sink, options_.csv && writes_counts(options_) ? plan_.format.encoder : nullptr);
}

void Job::check_paths() const {
  const std::string* const path = is_settled_ ? plan_.format.encoder->unseen_path() : nullptr;
  if (path == nullptr) return;
  const std::string problem = "no line has the path " + quote(*path);
  // All lines would then have one key, and most of them be lost.
  if (options_.unique || has_key_files(options_)) fail_malformed(first_file_, problem);
  observer.on_warning(first_file_ + ": " + problem);
}

}  // namespace lexrow::lines
