#pragma once

#include <optional>
#include <vector>

#include "cli/common/settings.hpp"
#include "cli/sort/key.hpp"

namespace lexrow::cli::sort {

/// How a stream of bytes divides into lines. A binary record counts as a line too.
struct Layout {
  char delimiter = '\n';
  u64 record_size = 0;  ///< 0 means that each line ends with the delimiter.
  u64 tag_size = 0;     ///< Bytes between a line and its delimiter that hold its input position.

  [[nodiscard]] u64 delimiter_size() const { return record_size == 0 ? 1 : 0; }
  [[nodiscard]] u64 suffix_size() const { return tag_size + delimiter_size(); }
};

/// What decides the order of two lines.
struct Ordering {
  std::vector<Key> keys;          ///< None means that whole lines compare as bytes.
  std::optional<char> separator;  ///< Without one, a field is blanks and then non-blanks.
  bool line_breaks_ties = true;   ///< Otherwise lines with equal keys keep their input order.
  bool descending = false;        ///< The global -r. Each key says for itself if it is reversed.
};

enum class Task { sort, merge, check, check_quietly };

/// What is written for each line.
enum class Form { lines, positions, counts, tagged_lines };

struct Options {
  Settings settings;
  Task task = Task::sort;
  Layout layout;
  Ordering ordering;
  Form form = Form::lines;
  bool unique = false;
  u64 header = 0;
};

/// Returns nothing if it printed the help.
std::optional<Options> parse_options(Arguments arguments);

}  // namespace lexrow::cli::sort
