#include "lines/heading.hpp"

#include <algorithm>
#include <utility>

#include "base/byte_order_marks.hpp"
#include "base/failure.hpp"
#include "csv/split.hpp"
#include "lines/conflicts.hpp"
#include "lines/survey.hpp"

namespace lexrow::lines {

bool Heading::take(runs::Input& input) {
  while (stage_ != Stage::body) {
    std::string_view rest = input.peeked;
    const bool at_end = input.source_ended && input.ends_file;
    while (stage_ != Stage::body && step(input, rest, at_end)) continue;
    input.peeked.erase(0, input.peeked.size() - rest.size());
    if (stage_ == Stage::body) break;
    if (input.source_ended) return false;
    input.peek(std::max<u64>(input.peeked.size(), Sample::usual_bytes), pool_);
  }
  if (input.ends_file) stage_ = Stage::start;
  return true;
}

bool Heading::step(runs::Input& input, std::string_view& rest, bool at_end) {
  const auto move_to = [&](Stage next) {
    stage_ = next;
    return true;
  };
  const std::string& prefix = options_.comments;
  const u64 header_size = options_.header.value_or(options_.csv ? 1 : 0);
  switch (stage_) {
    case Stage::start:
      records_taken_ = 0;
      return take_byte_order_mark(input, rest, at_end) && move_to(Stage::separator);
    case Stage::separator:
      return (!options_.csv || take_separator_line(input, rest, at_end)) &&
             move_to(Stage::comments);
    case Stage::comments: {
      if (rest.size() < prefix.size() && !at_end) return false;
      if (prefix.empty() || !rest.starts_with(prefix)) return move_to(Stage::title);
      const std::optional<std::string_view> line = take_line(input, rest, at_end);
      if (line) add_comment(input, *line);
      return line.has_value();
    }
    case Stage::title:
      if (options_.csv && !take_title(input, rest, at_end)) return false;
      end_comments();
      return move_to(!options_.csv && header_lines_.size() == header_size ? Stage::repeated_header
                                                                          : Stage::header);
    case Stage::header: {
      const u64 taken = options_.csv ? records_taken_ : header_lines_.size();
      if (taken == header_size || (rest.empty() && at_end)) return move_to(Stage::body);
      if (options_.csv) return take_record(input, rest, at_end);
      const std::optional<std::string_view> line = take_line(input, rest, at_end);
      if (line) header_lines_.push_back(hold(input, *line));
      return line.has_value();
    }
    default:
      return take_repeated_header(input, rest, at_end) && move_to(Stage::body);
  }
}

bool Heading::take_byte_order_mark(const runs::Input& input, std::string_view& rest, bool at_end) {
  if (!rules_.takes_mark && options_.comments.empty()) return true;
  if (rest.size() < base::utf8_mark.size() + options_.comments.size() && !at_end) return false;
  if (is_table(options_) && base::has_utf16_mark(rest)) {
    fail_malformed(input.name, "this is UTF-16; convert it to UTF-8, or sort it with lexrow::io");
  }
  const bool is_first = !std::exchange(has_text_, has_text_ || !rest.empty());
  if (rest.starts_with(base::utf8_mark) &&
      (rules_.takes_mark || rest.substr(base::utf8_mark.size()).starts_with(options_.comments))) {
    rest.remove_prefix(base::utf8_mark.size());
    has_mark_ = has_mark_ || (is_first && !options_.jsonl);  // JSON may have none.
  }
  return true;
}

bool Heading::take_separator_line(runs::Input& input, std::string_view& rest, bool at_end) {
  const u64 size = csv::end_of_line(rest);
  if (size == rest.size() && !at_end) return false;
  const std::optional<char> named = csv::named_separator(rest);
  if (!named) return true;
  if (dialect_) {
    drop(input);
  } else {
    if (!separator_) separator_ = named;
    add_comment(input, rest.substr(0, size));
  }
  rest.remove_prefix(size);
  return true;
}

// Blank lines above the title are dropped.
bool Heading::take_title(runs::Input& input, std::string_view& rest, bool at_end) {
  const std::optional<Sample> sample = Sample::of(rest, Sample::usual_bytes, '\n', at_end);
  if (!sample) return false;
  if (!dialect_ && sample->text.find_first_not_of(" \r\n") != std::string_view::npos) {
    dialect_ = find_dialect(*sample, separator_, options_.quotes);
  }
  if (options_.header) return true;
  const u64 size = header_.empty()
                       ? size_of_title(sample->text, dialect(), options_.keys, input.name)
                       : size_of_title_above(header_.front(), sample->text, dialect());
  bool has_title = false;
  for (csv::Reader reader(rest.substr(0, size), dialect()); reader.next();) {
    has_title = has_title || HeaderRecord(reader, dialect()).width() > 0;
    has_title ? add_comment(input, reader.record()) : drop(input);
  }
  rest.remove_prefix(size);
  return true;
}

// The header of a later file is compared with the first one, and dropped.
bool Heading::take_record(runs::Input& input, std::string_view& rest, bool at_end) {
  csv::Reader reader(rest, dialect());
  if (!reader.next() || (reader.position() == rest.size() && !at_end)) return false;
  input.require_closed_quotes(dialect(), reader.record());
  HeaderRecord record(reader, dialect());
  if (records_taken_ == header_.size()) {
    if (header_.empty()) first_file_ = input.name;
    header_lines_.push_back(hold(input, reader.record()));
    header_.push_back(std::move(record));
  } else if (record.names == header_[records_taken_].names) {
    drop(input);
  } else {
    fail_malformed(input.name,
                   "its header, " + quote(record.text) + ", differs from that of " + first_file_);
  }
  rest.remove_prefix(reader.position());
  ++records_taken_;
  return true;
}

// A later file may be a further part of the first, with no header of its own.
bool Heading::take_repeated_header(runs::Input& input, std::string_view& rest, bool at_end) {
  std::string_view after = rest;
  for (const Line& known : header_lines_) {
    if (after.empty() && at_end) return true;
    const std::optional<std::string_view> line = take_line(input, after, at_end);
    if (!line) return false;
    if (content_of(*line) != content_of(known.text)) return true;
  }
  for (u64 i = 0; i < header_lines_.size(); ++i) drop(input);
  rest = after;
  return true;
}

std::optional<std::string_view> Heading::take_line(const runs::Input& input, std::string_view& rest,
                                                   bool at_end) const {
  u64 size = layout_.record_size;
  if (options_.csv) {
    size = csv::end_of_line(rest);
  } else if (size == 0) {
    size = std::min(rest.find(layout_.delimiter), rest.size()) + 1;
  }
  if (size >= rest.size() && !at_end) return std::nullopt;
  if (size > rest.size()) input.require_whole_records(layout_, rest.size());
  const std::string_view line = rest.substr(0, size);
  rest.remove_prefix(line.size());
  return line;
}

/// What two files' lines have in common, however each was saved.
std::string_view Heading::content_of(std::string_view line) const {
  if (layout_.record_size > 0) return line;
  if (line.starts_with(base::utf8_mark)) line.remove_prefix(base::utf8_mark.size());
  if (line.ends_with(layout_.delimiter)) line.remove_suffix(1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

Heading::Line Heading::hold(runs::Input& input, std::string_view line) const {
  input.count_lines(1);
  return {std::string(line).append(layout_.missing_line_end(line)), input.position - 1};
}

void Heading::drop(runs::Input& input) const {
  ++input.lines;
  if (rules_.numbers_all_lines) ++input.position;
}

// What a file adds stays in front of the comments that it shares, so that the line with the column
// names of a VCF file remains the last.
void Heading::add_comment(runs::Input& input, std::string_view line) {
  const auto shared = earlier_comments_.find(content_of(line));
  if (shared == earlier_comments_.end()) {
    new_comments_.push_back(hold(input, line));
    unlisted_.push_back(std::prev(new_comments_.end()));
  } else {
    comments_.splice(shared->second, new_comments_);
    drop(input);
  }
}

void Heading::end_comments() {
  comments_.splice(comments_.end(), new_comments_);
  for (const auto line : unlisted_) earlier_comments_.emplace(content_of(line->text), line);
  unlisted_.clear();
}

void Heading::write_to(base::Sink& sink, const keys::Encoder* counts_encoder) const {
  const bool writes_positions = options_.output == LineOutput::order;
  const bool counts_come_first = writes_counts(options_) && !options_.csv;
  std::string text(has_mark_ && !writes_positions && !counts_come_first ? base::utf8_mark : "");
  const auto append = [&](const Line& line) {
    text += writes_positions ? std::to_string(line.position) + '\n' : line.text;
  };
  std::ranges::for_each(comments_, append);
  if (counts_encoder == nullptr || header_.empty()) {
    std::ranges::for_each(header_lines_, append);
  } else {
    const std::vector<std::string>& names = counts_encoder->ordering().csv.names;
    text += counts_encoder->header_of_counts(
        std::ranges::find(header_, names, &HeaderRecord::names)->text);
    text += layout_.line_end;
  }
  if (!text.empty()) sink.write(text);
}

}  // namespace lexrow::lines
