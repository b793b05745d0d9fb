#include "lines/plan.hpp"

namespace lexrow::lines {
namespace {

/// Whether the only key is the start of the line, as it is.
bool is_prefix(const keys::Ordering& ordering) {
  if (ordering.keys.size() != 1) return false;
  const keys::Key& key = ordering.keys.front();
  const bool has_bytes =
      ordering.syntax == keys::Syntax::fields || ordering.syntax == keys::Syntax::binary;
  return has_bytes && !ordering.ignores_cr && key.is_plain() && key.begin.fields == 0 &&
         key.begin.bytes == 0 && key.has('r') == ordering.descending &&
         (!key.end || key.end->fields == 0);
}

bool is_whole_line(const keys::Ordering& ordering) {
  return is_prefix(ordering) && !ordering.keys.front().end;
}

runs::Code choose_code(keys::Ordering& ordering, bool line_breaks_ties, bool encodes_lines) {
  if (ordering.collation || ordering.counted || encodes_lines) {
    if (line_breaks_ties && !is_whole_line(ordering)) {
      ordering.keys.push_back({.modifiers = ordering.descending ? "r" : ""});
    }
    return runs::Code::keys;
  }
  if (line_breaks_ties ? is_prefix(ordering) : is_whole_line(ordering)) {
    ordering.keys.clear();
    return runs::Code::line;
  }
  return line_breaks_ties ? runs::Code::keys_and_line : runs::Code::keys;
}

Form choose_form(const LineOptions& options, Task task, bool ties_are_repeats) {
  if (options.output == LineOutput::order) return Form::position;
  if (!writes_counts(options)) return Form::line;
  if (options.output == LineOutput::frequencies || is_table(options)) return Form::count_and_keys;
  const bool adds_up = ties_are_repeats && !options.unique && task == Task::sort;
  return adds_up ? Form::count_and_line : Form::repeats;
}

}  // namespace

LinePlan LinePlan::tagged() const {
  LinePlan plan = *this;
  plan.format.layout.tags = format.tags.size();
  return plan;
}

LinePlan LinePlan::by_tag() const {
  LinePlan plan{.format = tagged().format, .form = form, .top = top};
  plan.format.code = runs::Code::tag;
  plan.format.collation = nullptr;
  plan.format.descending = false;
  return plan;
}

LinePlan make_plan(const LineOptions& options, Task task, bool encodes_lines,
                   keys::Ordering& ordering) {
  const bool by_position = options.input_order || options.shuffle;
  const bool by_count = options.output == LineOutput::frequencies;
  const bool line_breaks_ties =
      !options.stable && !options.unique && !is_table(options) && !by_position && !by_count;
  const bool whole_line = is_whole_line(ordering);

  LinePlan plan{.form = choose_form(options, task, line_breaks_ties || whole_line),
                .orders_by_tag = by_position || by_count,
                .code_is_key = whole_line || !line_breaks_ties,
                .top = options.top};
  runs::Format& format = plan.format;
  format.code = choose_code(ordering, line_breaks_ties, encodes_lines);
  if (options.shuffle && !options.unique && !has_key_files(options)) ordering.keys.clear();
  format.collation = ordering.collation.get();
  format.descending = ordering.descending;
  if (options.shuffle) format.shuffle_seed = ordering.seed;
  format.tags = {.positions = by_position || plan.form == Form::position || task == Task::check,
                 .counts = plan.form == Form::count_and_line || plan.form == Form::count_and_keys ||
                           has_count_range(options)};
  plan.unique = options.unique || format.tags.counts;
  // A sort finds repeats as fast, but only after they have taken their memory.
  plan.hashes = plan.unique && (plan.orders_by_tag || task == Task::collect_keys ||
                                options.counted || (format.tags.counts && plan.top != no_limit));
  return plan;
}

bool merges_by_sorting(const LineOptions& options) {
  return options.output == LineOutput::frequencies || options.counted || has_count_range(options) ||
         has_key_files(options) || (writes_counts(options) && is_table(options));
}

}  // namespace lexrow::lines
