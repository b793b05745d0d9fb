#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/lines.hpp>

#include "lines/table.hpp"
#include "runs/runs.hpp"

namespace lexrow::lines {

/// What stays on top: a byte order mark, a line such as "sep=;", the leading comments of each file,
/// and the header.
class Heading {
 public:
  /// After the heading of CSV, this many bytes are peeked at, unless the file ends first.
  static constexpr u64 sample_bytes = u64{1} << 16;

  /// The options and the layout outlive it. What exceeds `memory` is held in `directory`.
  Heading(const LineOptions& options, const runs::Layout& layout, u64 memory,
          const std::string& directory, base::ThreadPool& pool);

  /// Takes the heading off the input. Returns false if it may go on in the file's next source.
  bool take(runs::Input& input);

  /// Of CSV. The separator is the one that the options or the first line name, if any.
  [[nodiscard]] std::optional<char> separator() const { return separator_; }
  [[nodiscard]] const std::vector<HeaderRecord>& header() const { return header_; }

  void write_to(base::Sink& sink) const;

 private:
  enum class Stage { start, separator, comments, header, sample, body };

  /// Lines that wait until the output begins.
  struct Held {
    runs::Runs older;
    std::string text{};
  };

  // Each takes something off `rest` or moves to the next stage, or returns false for more text.
  bool step(runs::Input& input, std::string_view& rest, bool at_end);
  bool take_byte_order_mark(const runs::Input& input, std::string_view& rest, bool at_end);
  bool take_separator_line(runs::Input& input, std::string_view& rest, bool at_end);
  bool take_line(runs::Input& input, std::string_view& rest, bool at_end, Held& held);
  bool take_record(runs::Input& input, std::string_view& rest, bool at_end);

  void hold(runs::Input& input, std::string_view line, Held& held);

  const LineOptions& options_;
  const runs::Layout& layout_;
  u64 memory_;
  base::ThreadPool& pool_;
  std::optional<char> separator_ = options_.separator;
  Stage stage_ = Stage::start;  // Within the current file.
  u64 header_lines_ = 0;        // Taken from all files, or under CSV from the current one.
  Held held_comments_;
  Held held_header_;
  std::vector<HeaderRecord> header_;
  std::string first_file_;
};

}  // namespace lexrow::lines
