#include "cli/sort/writer.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <vector>

namespace lexrow::cli::sort {
namespace {

constexpr u64 smallest_piece = u64{1} << 12;
constexpr u64 largest_piece = u64{1} << 19;
constexpr u64 prefetch_distance = 24;
constexpr u64 longest_number = 20;

// The two kinds of order. The i-th line to write is line `line_of(i)` of `batch_of(i)`.
struct SortedLines {
  [[nodiscard]] u64 size() const { return order.size(); }
  [[nodiscard]] u64 typical_bytes() const { return batch.text_size() / batch.size(); }
  [[nodiscard]] const Batch& batch_of(u64 /*i*/) const { return batch; }
  [[nodiscard]] u64 line_of(u64 i) const { return order[i]; }

  [[gnu::always_inline]] void prefetch_beyond(u64 i) const {
    if (i + 2 * prefetch_distance >= size()) return;
    batch.prefetch_start(order[i + 2 * prefetch_distance]);
    batch.prefetch_text(order[i + prefetch_distance]);
  }

  const Batch& batch;
  std::span<const u32> order;
};

struct MergedLines {
  [[nodiscard]] u64 size() const { return order.size(); }
  [[nodiscard]] u64 typical_bytes() const { return batch_of(0).text_size() / batch_of(0).size(); }
  [[nodiscard]] const Batch& batch_of(u64 i) const { return *batches[order[i].batch]; }
  [[nodiscard]] u64 line_of(u64 i) const { return order[i].line; }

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

/// As uniq -c prints it: at least 7 columns wide, and then a space.
void append_count(u64 count, TextBuffer& text) {
  char* out = text.room(longest_number + 1);
  for (u64 bound = 1'000'000; bound > count; bound /= 10) *out++ = ' ';
  out = std::to_chars(out, out + longest_number, count).ptr;
  *out++ = ' ';
  text.commit(out);
}

}  // namespace

/// The text of one piece of output, which stays small however long its lines turn out to be.
class Writer::Piece {
 public:
  Piece(Output& output, unsigned thread, TextBuffer& buffer, u64 limit)
      : text(buffer), output_(output), thread_(thread), limit_(limit) {}

  void append_line(std::string_view bytes) {
    if (text.size() + bytes.size() > limit_) return output_.drain(thread_, bytes);
    text.commit(copy_with_slack(bytes, text.room(bytes.size() + readable_slack)));
  }

  TextBuffer& text;

 private:
  Output& output_;
  unsigned thread_;
  u64 limit_;
};

/// Calls `format(i, piece)` for each i from `begin` up to `end`.
template <class Lines, class Format>
void Writer::write_pieces(const Lines& lines, u64 begin, u64 end, const Format& format) {
  if (begin == end) return;
  const u64 piece_bytes =
      std::clamp(job_.memory() / 32 / job_.session.pool.size(), smallest_piece, largest_piece);
  const u64 piece_lines = divide_up(piece_bytes, lines.typical_bytes() + tag_size);
  output_.write_pieces(divide_up(end - begin, piece_lines),
                       [&](u64 index, unsigned thread, TextBuffer& text) {
                         Piece piece(output_, thread, text, 2 * piece_bytes);
                         const u64 first = begin + index * piece_lines;
                         for (u64 i = first; i < std::min(first + piece_lines, end); ++i) {
                           format(i, piece);
                         }
                       });
}

template <class Lines>
void Writer::write_each(const Lines& lines, Form form) {
  const auto write_line = [&](u64 i, Piece& piece) {
    lines.prefetch_beyond(i);
    piece.append_line(stored(lines, i));
  };
  const auto write_position = [&](u64 i, Piece& piece) {
    char* out = piece.text.room(longest_number + 1);
    out =
        std::to_chars(out, out + longest_number, lines.batch_of(i).position(lines.line_of(i))).ptr;
    *out++ = '\n';
    piece.text.commit(out);
  };
  const auto write_tagged_line = [&](u64 i, Piece& piece) {
    lines.prefetch_beyond(i);
    const Batch& batch = lines.batch_of(i);
    piece.append_line(batch.line(lines.line_of(i)));
    char* out = write_tag(batch.position(lines.line_of(i)), piece.text.room(tag_size + 1));
    *out = batch.layout().delimiter;
    piece.text.commit(out + batch.layout().delimiter_size());
  };
  switch (form) {
    case Form::lines:
      return write_pieces(lines, 0, lines.size(), write_line);
    case Form::positions:
      return write_pieces(lines, 0, lines.size(), write_position);
    case Form::tagged_lines:
      return write_pieces(lines, 0, lines.size(), write_tagged_line);
    case Form::counts:
      return count_repeats(lines);
  }
}

/// A piece writes the repeats that start within it. Those at both ends of `lines` may go on in the
/// calls before and after.
template <class Lines>
void Writer::count_repeats(const Lines& lines) {
  u64 begin = 0;
  while (begin < lines.size() && stored(lines, begin) == open_line_) ++begin;
  open_count_ += begin;
  if (begin == lines.size()) return;
  finish();

  open_line_ = stored(lines, lines.size() - 1);
  u64 end = lines.size();
  while (end > begin && stored(lines, end - 1) == open_line_) --end;
  open_count_ = lines.size() - end;

  write_pieces(lines, begin, end, [&](u64 i, Piece& piece) {
    lines.prefetch_beyond(i);
    const std::string_view line = stored(lines, i);
    if (i > begin && line == stored(lines, i - 1)) return;
    u64 next = i + 1;
    while (next < end && stored(lines, next) == line) lines.prefetch_beyond(next++);
    append_count(next - i, piece.text);
    piece.append_line(line);
  });
}

void Writer::write_header(const Batch& batch, u64 lines) {
  std::vector<u32> order(lines);
  std::iota(order.begin(), order.end(), 0);
  write_each(SortedLines{batch, order}, form_ == Form::counts ? Form::lines : form_);
}

void Writer::write(const Batch& batch, std::span<const u32> order) {
  write_each(SortedLines{batch, order}, form_);
}

void Writer::write(std::span<const Batch* const> batches, std::span<const Place> order) {
  write_each(MergedLines{batches, order}, form_);
}

void Writer::write_counted(const Batch& batch, std::span<const u32> order,
                           std::span<const u32> counts) {
  const SortedLines lines{batch, order};
  write_pieces(lines, 0, lines.size(), [&](u64 i, Piece& piece) {
    lines.prefetch_beyond(i);
    append_count(counts[i], piece.text);
    piece.append_line(stored(lines, i));
  });
}

void Writer::finish() {
  if (open_count_ == 0) return;
  TextBuffer count;
  append_count(open_count_, count);
  output_.write(count.view());
  output_.write(open_line_);
  open_count_ = 0;
}

}  // namespace lexrow::cli::sort
