#include "lines/heading.hpp"

#include <algorithm>
#include <utility>

#include "base/byte_order_marks.hpp"
#include "base/failure.hpp"
#include "csv/reader.hpp"
#include "csv/split.hpp"

namespace lexrow::lines {

Heading::Heading(const LineOptions& options, const runs::Layout& layout, u64 memory,
                 const std::string& directory, base::ThreadPool& pool)
    : options_(options),
      layout_(layout),
      memory_(std::max(memory, sample_bytes)),
      pool_(pool),
      held_comments_{{directory, pool}},
      held_header_{{directory, pool}} {}

bool Heading::take(runs::Input& input) {
  while (stage_ != Stage::body) {
    std::string_view rest = input.peeked;
    const bool at_end = input.source_ended && input.ends_file;
    while (stage_ != Stage::body && step(input, rest, at_end)) continue;
    input.peeked.erase(0, input.peeked.size() - rest.size());
    if (stage_ == Stage::body) break;
    if (input.source_ended) return false;
    input.peek(std::max<u64>(input.peeked.size(), sample_bytes), pool_);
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
  switch (stage_) {
    case Stage::start:
      if (options_.csv) header_lines_ = 0;
      return take_byte_order_mark(input, rest, at_end) && move_to(Stage::separator);
    case Stage::separator:
      return (!options_.csv || take_separator_line(input, rest, at_end)) &&
             move_to(Stage::comments);
    case Stage::comments:
      if (rest.size() < prefix.size() && !at_end) return false;
      if (prefix.empty() || !rest.starts_with(prefix)) return move_to(Stage::header);
      return take_line(input, rest, at_end, held_comments_);
    case Stage::header:
      if (header_lines_ == options_.header.value_or(options_.csv ? 1 : 0) ||
          (rest.empty() && at_end)) {
        return move_to(Stage::sample);
      }
      if (options_.csv) return take_record(input, rest, at_end);
      if (!take_line(input, rest, at_end, held_header_)) return false;
      ++header_lines_;
      return true;
    default:
      return (!options_.csv || rest.size() >= sample_bytes || at_end) && move_to(Stage::body);
  }
}

// The mark is part of a line like any other bytes, except before CSV and before a comment.
bool Heading::take_byte_order_mark(const runs::Input& input, std::string_view& rest, bool at_end) {
  if (!options_.csv && options_.comments.empty()) return true;
  if (rest.size() < base::utf8_mark.size() + options_.comments.size() && !at_end) return false;
  if (options_.csv && base::has_utf16_mark(rest)) {
    fail_malformed(input.name, "this is UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'");
  }
  if (!rest.starts_with(base::utf8_mark)) return true;
  if (!options_.csv && !rest.substr(base::utf8_mark.size()).starts_with(options_.comments)) {
    return true;
  }
  rest.remove_prefix(base::utf8_mark.size());
  if (input.position == 0 && held_comments_.text.empty() && options_.output != LineOutput::order) {
    held_comments_.text = base::utf8_mark;
  }
  return true;
}

// Like the header, it is written once.
bool Heading::take_separator_line(runs::Input& input, std::string_view& rest, bool at_end) {
  const u64 size = csv::end_of_line(rest);
  if (size == rest.size() && !at_end) return false;
  const std::optional<char> named = csv::named_separator(rest);
  if (!named) return true;
  if (input.position == 0) {
    if (!separator_) separator_ = named;
    hold(input, rest.substr(0, size), held_comments_);
  } else {
    ++input.lines;
  }
  rest.remove_prefix(size);
  return true;
}

bool Heading::take_line(runs::Input& input, std::string_view& rest, bool at_end, Held& held) {
  u64 size = layout_.record_size;
  if (options_.csv) {
    size = csv::end_of_line(rest);
  } else if (size == 0) {
    size = std::min(rest.find(layout_.delimiter), rest.size()) + 1;
  }
  if (size >= rest.size() && !at_end) return false;
  if (size > rest.size()) input.require_whole_records(layout_, rest.size());
  hold(input, rest.substr(0, size), held);
  rest.remove_prefix(std::min(size, rest.size()));
  return true;
}

// The header of a later file is compared with the first one, and dropped.
bool Heading::take_record(runs::Input& input, std::string_view& rest, bool at_end) {
  const bool is_new = header_lines_ == header_.size();
  HeaderRecord record(rest, is_new ? separator_ : header_[header_lines_].separator);
  if (record.size == rest.size() && !at_end) return false;
  const std::string_view text = rest.substr(0, record.size);
  if (record.line_end.empty()) input.require_closed_quotes(record.separator, text);
  rest.remove_prefix(record.size);
  if (!options_.header && record.size == record.line_end.size()) {
    input.count_lines(1);  // An empty line above the header.
    return true;
  }
  if (is_new) {
    if (header_.empty()) first_file_ = input.name;
    hold(input, text, held_header_);
    header_.push_back(std::move(record));
  } else if (record.names == header_[header_lines_].names) {
    ++input.lines;
  } else {
    fail_malformed(input.name, "its header, " +
                                   quote(text.substr(0, text.size() - record.line_end.size())) +
                                   ", differs from that of " + first_file_);
  }
  ++header_lines_;
  return true;
}

void Heading::hold(runs::Input& input, std::string_view line, Held& held) {
  if (options_.output == LineOutput::order) {
    held.text.append(std::to_string(input.position)).append("\n");
  } else {
    held.text.append(line).append(layout_.missing_line_end(line));
  }
  input.count_lines(1);
  if (held.text.size() < memory_) return;
  held.older.add([&](base::Sink& run) { run.write(held.text); });
  held.text.clear();
}

void Heading::write_to(base::Sink& sink) const {
  for (const Held* held : {&held_comments_, &held_header_}) {
    for (runs::Input& run : held->older.open(0, held->older.count())) {
      run.peek(run.source->expected(), pool_);
      sink.write(std::exchange(run.peeked, {}));
    }
    if (!held->text.empty()) sink.write(held->text);
  }
}

}  // namespace lexrow::lines
