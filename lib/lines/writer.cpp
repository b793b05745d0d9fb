#include "lines/writer.hpp"

#include <algorithm>
#include <charconv>

namespace lexrow::lines {
namespace {

using runs::Batch;
using runs::Place;

constexpr u64 smallest_block = u64{1} << 12;
constexpr u64 largest_block = u64{1} << 19;
constexpr u64 prefetch_distance = 24;
constexpr u64 longest_number = 20;

// The two kinds of order. The i-th line to write is line `line_of(i)` of `batch_of(i)`.
struct SortedLines {
  [[nodiscard]] u64 size() const { return order.size(); }
  [[nodiscard]] u64 typical_bytes() const { return batch.typical_bytes(); }
  [[nodiscard]] const Batch& batch_of(u64 /*i*/) const { return batch; }
  [[nodiscard]] u64 line_of(u64 i) const { return order[i]; }
  [[nodiscard]] u64 count_of(u64 i) const { return whole.count(i); }

  [[gnu::always_inline]] void prefetch_beyond(u64 i) const {
    if (i + 2 * prefetch_distance >= size()) return;
    batch.prefetch_start(order[i + 2 * prefetch_distance]);
    batch.prefetch_text(order[i + prefetch_distance]);
  }

  const Order& whole;
  const Batch& batch = whole.batch();
  std::span<const u32> order = whole.lines();
};

struct MergedLines {
  [[nodiscard]] u64 size() const { return order.size(); }
  [[nodiscard]] u64 typical_bytes() const { return batch_of(0).typical_bytes(); }
  [[nodiscard]] const Batch& batch_of(u64 i) const { return *batches[order[i].batch]; }
  [[nodiscard]] u64 line_of(u64 i) const { return order[i].line; }
  [[nodiscard]] u64 count_of(u64 i) const { return batch_of(i).count(line_of(i)); }

  [[gnu::always_inline]] void prefetch_beyond(u64 i) const {
    const u64 ahead = i + prefetch_distance;
    if (ahead < size()) batch_of(ahead).prefetch_text(line_of(ahead));
  }

  std::span<const Batch* const> batches;
  std::span<const Place> order;
};

template <class Lines>
std::string_view stored(const Lines& lines, u64 i) {
  return lines.batch_of(i).stored(lines.line_of(i));
}

void append_position(u64 position, base::TextBuffer& text) {
  char* out = text.room(longest_number + 1);
  out = std::to_chars(out, out + longest_number, position).ptr;
  *out++ = '\n';
  text.commit(out);
}

void append_tag(u64 number, base::TextBuffer& text) {
  text.commit(keys::store_big_endian(number, text.room(sizeof number)));
}

}  // namespace

/// The text of one block of output, which stays small however long its lines turn out to be.
class Writer::Block {
 public:
  Block(base::Sink& sink, unsigned thread, base::TextBuffer& buffer, u64 limit)
      : text(buffer), sink_(sink), thread_(thread), limit_(limit) {}

  void append_line(std::string_view bytes) {
    if (text.size() + bytes.size() > limit_) return sink_.drain(thread_, bytes);
    text.commit(keys::copy_with_slack(bytes, text.room(bytes.size() + keys::readable_slack)));
  }

  /// The sink gets the line in the same call as what the text has in front of it.
  void end_line(std::string_view bytes) {
    text.append(bytes);
    if (text.size() > limit_) sink_.drain(thread_, {});
  }

  base::TextBuffer& text;
  keys::Encoder::Buffers buffers;

 private:
  base::Sink& sink_;
  unsigned thread_;
  u64 limit_;
};

/// Calls `format(i, block)` for each i from `begin` up to `end`.
template <class Lines, class Format>
void Writer::write_blocks(const Lines& lines, u64 begin, u64 end, const Format& format) {
  if (begin == end) return;
  const u64 bytes = std::clamp(job_.memory / 32 / job_.pool.size(), smallest_block, largest_block);
  const u64 size = divide_up(bytes, lines.typical_bytes() + sizeof(u64));
  const auto format_block = [&](u64 index, unsigned thread, base::TextBuffer& text) {
    Block block(sink_, thread, text, 2 * bytes);
    const u64 first = begin + index * size;
    for (u64 i = first; i < std::min(first + size, end); ++i) format(i, block);
  };
  sink_.write_blocks(divide_up(end - begin, size), format_block);
}

template <class Lines>
void Writer::write_each(const Lines& lines) {
  if (form_ == Form::repeats) return count_repeats(lines);
  const u64 end = take(lines.size());
  if (form_ == Form::line) {
    return write_blocks(lines, 0, end, [&](u64 i, Block& block) {
      lines.prefetch_beyond(i);
      block.append_line(stored(lines, i));
    });
  }
  write_blocks(lines, 0, end, [&](u64 i, Block& block) {
    const Batch& batch = lines.batch_of(i);
    const u64 index = lines.line_of(i);
    const u64 ahead = std::min(i + prefetch_distance, lines.size() - 1);
    lines.batch_of(ahead).prefetch_tags(lines.line_of(ahead));
    if (form_ == Form::position) return append_position(batch.position(index), block.text);
    lines.prefetch_beyond(i);
    std::string_view rest = stored(lines, i);
    if (form_ == Form::tagged_line) {
      append_tag(rest.size(), block.text);
      if (batch.format().tags.positions) append_tag(batch.position(index), block.text);
      if (batch.format().tags.counts) append_tag(lines.count_of(i), block.text);
      return block.append_line(rest);
    }
    const std::string_view line = batch.line(index);
    if (form_ == Form::count_and_keys) {
      encoder().append_counted_keys(lines.count_of(i), line, block.text, block.buffers);
      rest = batch.format().layout.csv ? batch.format().layout.line_end : rest.substr(line.size());
    } else {
      encoder().append_count(lines.count_of(i), block.text);
      rest.remove_prefix(line.size() - encoder().uncounted(line).size());
    }
    block.end_line(rest);
  });
}

/// A block writes the repeats that start within it. Those at both ends of `lines` may go on in the
/// calls before and after.
template <class Lines>
void Writer::count_repeats(const Lines& lines) {
  const auto end_of_repeats = [&](u64 i, std::string_view line) {
    while (i < lines.size() && stored(lines, i) == line) lines.prefetch_beyond(i++);
    return i;
  };
  const u64 begin = open_count_ == 0 ? 0 : end_of_repeats(0, open_line_);
  open_count_ += begin;
  if (begin == lines.size()) return;
  finish();

  u64 end = left_ == no_limit ? lines.size() : begin;
  while (end < lines.size() && take(1) == 1) end = end_of_repeats(end, stored(lines, end));
  if (end == lines.size()) {
    open_line_ = stored(lines, end - 1);
    while (end > begin && stored(lines, end - 1) == open_line_) --end;
    open_count_ = lines.size() - end;
  }
  write_blocks(lines, begin, end, [&](u64 i, Block& block) {
    const std::string_view line = stored(lines, i);
    if (i > begin && line == stored(lines, i - 1)) return;
    encoder().append_count(end_of_repeats(i, line) - i, block.text);
    block.end_line(line);
  });
}

Writer Writer::of_run(base::Sink& sink, const LinePlan& plan, const Job& job) {
  const bool can_cut = !plan.orders_by_tag && plan.form != Form::repeats;
  return {sink, plan.format.tags.size() == 0 ? Form::line : Form::tagged_line,
          can_cut ? plan.top : no_limit, job};
}

/// Returns how many of these lines the limit allows.
u64 Writer::take(u64 lines) {
  lines = std::min(lines, left_);
  if (left_ != no_limit) left_ -= lines;
  return lines;
}

void Writer::write(const Order& order) { write_each(SortedLines{order}); }

void Writer::write(std::span<const Batch* const> batches, std::span<const Place> order) {
  write_each(MergedLines{batches, order});
}

void Writer::finish() {
  if (open_count_ == 0) return;
  base::TextBuffer text;
  encoder().append_count(open_count_, text);
  text.append(open_line_);
  sink_.write(text.view());
  open_count_ = 0;
}

}  // namespace lexrow::lines
