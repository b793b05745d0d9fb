#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <lexrow/lines.hpp>

#include "keys/encoder.hpp"
#include "lines/csv_header.hpp"
#include "runs/input.hpp"

namespace lexrow::lines {

/// What stays on top: a byte order mark, a line such as "sep=;", comments, titles and the header.
/// What a later file repeats is written once.
class Heading {
 public:
  struct Rules {
    bool takes_mark = false;  ///< Otherwise a byte order mark is part of a line, unless a comment.
    bool numbers_all_lines = false;  ///< Those that are dropped have positions too.
  };

  /// The options and the layout outlive it.
  Heading(const LineOptions& options, const runs::Layout& layout, Rules rules,
          base::ThreadPool& pool)
      : options_(options), layout_(layout), rules_(rules), pool_(pool) {}

  /// Takes the heading off the input. Returns false if it may go on in the file's next source.
  bool take(runs::Input& input);

  // Of CSV.
  [[nodiscard]] csv::Dialect dialect() const { return dialect_.value_or(csv::Dialect{}); }
  [[nodiscard]] const std::vector<HeaderRecord>& header() const { return header_; }

  /// Above the counts of CSV, the encoder's header takes the place of the file's.
  void write_to(base::Sink& sink, const keys::Encoder* counts_encoder) const;

 private:
  enum class Stage { start, separator, comments, title, header, repeated_header, body };

  struct Line {
    std::string text;  ///< With its line end.
    u64 position;
  };

  // Each takes something off `rest` or moves to the next stage, or returns false for more text.
  bool step(runs::Input& input, std::string_view& rest, bool at_end);
  bool take_byte_order_mark(const runs::Input& input, std::string_view& rest, bool at_end);
  bool take_separator_line(runs::Input& input, std::string_view& rest, bool at_end);
  bool take_title(runs::Input& input, std::string_view& rest, bool at_end);
  bool take_record(runs::Input& input, std::string_view& rest, bool at_end);
  bool take_repeated_header(runs::Input& input, std::string_view& rest, bool at_end);
  std::optional<std::string_view> take_line(const runs::Input& input, std::string_view& rest,
                                            bool at_end) const;

  [[nodiscard]] std::string_view content_of(std::string_view line) const;
  Line hold(runs::Input& input, std::string_view line) const;
  void drop(runs::Input& input) const;
  void add_comment(runs::Input& input, std::string_view line);
  void end_comments();

  const LineOptions& options_;
  const runs::Layout& layout_;
  Rules rules_;
  base::ThreadPool& pool_;
  Stage stage_ = Stage::start;  // Within the current file.
  bool has_text_ = false;       // An earlier file, or this one behind its start.
  bool has_mark_ = false;

  std::list<Line> comments_;
  std::list<Line> new_comments_;  // Of the current file, which follow all that it shares.
  std::unordered_map<std::string_view, std::list<Line>::iterator> earlier_comments_;
  std::vector<std::list<Line>::iterator> unlisted_;  // The current file's, until it ends.

  std::vector<Line> header_lines_;
  u64 records_taken_ = 0;  // Of the current file's header, under CSV.
  std::vector<HeaderRecord> header_;
  std::optional<char> separator_ = options_.separator;
  std::optional<csv::Dialect> dialect_;
  std::string first_file_;
};

}  // namespace lexrow::lines
