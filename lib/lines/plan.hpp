#pragma once

#include <lexrow/lines.hpp>

#include "lines/conflicts.hpp"
#include "runs/format.hpp"

namespace lexrow::lines {

constexpr u64 no_limit = ~u64{0};

/// What is written for each line.
enum class Form {
  line,
  position,
  repeats,         ///< Equal neighbours once, with their number.
  count_and_line,  ///< The count is the line's tag.
  count_and_keys,
  tagged_line,  ///< For a run.
};

/// What the options come down to.
struct LinePlan {
  runs::Format format{};
  Form form = Form::line;
  /// Whether each code's first line stands for all. If it has a count, theirs add up in it.
  bool unique = false;
  /// Whether a hash table finds those lines as the input is read.
  bool hashes = false;
  /// Whether the lines end up in the order of their first tags, and not of their codes.
  bool orders_by_tag = false;
  /// Whether a code holds the keys and no more, such as the line that breaks their ties.
  bool code_is_key = true;
  u64 top = no_limit;

  /// For the runs of this plan's lines.
  [[nodiscard]] LinePlan tagged() const;
  /// For putting such runs in the order of their tags.
  [[nodiscard]] LinePlan by_tag() const;
};

/// Changes the keys to suit the plan. With `encodes_lines`, not even a whole line is its own code.
/// The caller adds the encoder and the layout.
LinePlan make_plan(const LineOptions& options, Task task, bool encodes_lines,
                   keys::Ordering& ordering);

/// Whether a merge gains nothing from the order of its files, and so is done as a sort.
bool merges_by_sorting(const LineOptions& options);

}  // namespace lexrow::lines
