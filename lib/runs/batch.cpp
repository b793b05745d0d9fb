#include "runs/batch.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace lexrow::runs {
namespace {

constexpr u64 most_lines = 0xffff'ffff;
constexpr u64 first_read = u64{1} << 16;
constexpr u64 smallest_read = 256;
constexpr u64 small_step_per_thread = u64{1} << 20;
constexpr u64 coded_step_per_thread = u64{1} << 22;
constexpr u64 passing_share = 16;
constexpr u64 prefetch_distance = 8;

u64 code_suffix(const Format& format) {
  if (format.code == Code::line) return format.layout.delimiter_size();
  return format.code == Code::keys_and_line ? format.layout.delimiter_size() + sizeof(u64) : 0;
}

}  // namespace

std::vector<Stretch> wanted_stretches(std::span<const u8> wanted) {
  const std::string_view marks(reinterpret_cast<const char*>(wanted.data()), wanted.size());
  std::vector<Stretch> stretches;
  for (u64 begin = marks.find(1), end = 0; begin < marks.size(); begin = marks.find(1, end)) {
    end = std::min(marks.find('\0', begin), marks.size());
    stretches.push_back({static_cast<u32>(begin), static_cast<u32>(end - begin)});
  }
  return stretches;
}

Batch::Texts::Texts() {
  bytes.resize(0);
  starts.resize(1);
  starts[0] = 0;
}

void Batch::Texts::move(u64 to, u64 from, u64 count) const {
  const u64 gap = starts[from] - starts[to];
  std::memmove(&bytes[starts[to]], &bytes[starts[from]], starts[from + count] - starts[from]);
  for (u64 i = 1; i <= count; ++i) starts[to + i] = starts[from + i] - gap;
}

void Batch::Texts::truncate(u64 count) {
  const u64 end = starts[starts.size() - 1];
  const u64 rest = bytes.size() - end;
  std::memmove(&bytes[starts[count]], &bytes[end], rest);
  bytes.resize(starts[count] + rest);
  starts.resize(count + 1);
}

Batch::Batch(const Format& format)
    : format_(format),
      code_suffix_(code_suffix(format)),
      lists_positions_(format.tags.positions && format.layout.tags > 0),
      lists_counts_(format.tags.counts && (format.layout.tags > 0 || format.reads_counts())) {}

Batch::State Batch::load_some(Input& input, Budget budget, base::ThreadPool& pool) {
  if (!lines_wait_) read(input, budget, pool);
  lines_wait_ = !admit_lines(input, budget, pool);
  if (lines_wait_) return State::full;
  if (!input.is_drained()) {
    return size_ > 0 && room(budget) <= budget.bytes / 16 ? State::full : State::has_room;
  }
  if (input.ends_file && scanned_ > 0) {
    input.require_whole_records(format_.layout, scanned_);
    input.require_closed_quotes(format_.layout.csv.value_or(csv::Dialect{}),
                                {&text_.bytes[text_.bytes.size() - scanned_], scanned_});
  }
  return State::drained;
}

bool Batch::load(Input& input, Budget budget, base::ThreadPool& pool) {
  State state = State::has_room;
  while (state == State::has_room || (state == State::full && size_ == 0)) {
    state = load_some(input, budget, pool);
  }
  return state == State::drained;
}

// Short lines cost many times their text. Reading a quarter of the room at a time keeps the text
// that is left over small, and still fills the budget in a few steps.
void Batch::read(Input& input, Budget budget, base::ThreadPool& pool) {
  Region<char>& bytes = text_.bytes;
  const u64 before = bytes.size();
  u64 wanted = std::max({room(budget) / 4, budget.bytes / 64, smallest_read});
  if (budget.small_steps || format_.code != Code::line) {
    wanted = std::min(
        wanted, (budget.small_steps ? small_step_per_thread : coded_step_per_thread) * pool.size());
  }
  if (format_.code == Code::keys_and_line) {
    wanted = std::min(wanted, std::max(budget.bytes / passing_share, smallest_read));
  }
  // An unfinished CSV record is scanned from its start each time, so the reads have to grow.
  if (format_.layout.csv) wanted = std::max(wanted, scanned_);
  // Reads start small, unless the size is known and all lines are kept. One byte more than is
  // expected shows that the source has ended.
  const u64 expected = input.source->expected();
  if (expected > 0) wanted = std::min(wanted, input.peeked.size() + expected + 1);
  if (expected == 0 || budget.small_steps) wanted = std::min(wanted, bytes_read_ + first_read);
  bytes.resize(before + wanted);
  if (format_.code == Code::keys) bytes.populate(before, pool);
  const u64 got = input.read({&bytes[before], wanted}, pool);
  bytes_read_ += got;
  std::string_view line_end;
  if (input.is_drained() && input.ends_file) {
    line_end = format_.layout.missing_line_end({&bytes[before - scanned_], scanned_ + got});
  }
  bytes.resize(before + got + line_end.size());
  std::ranges::copy(line_end, &bytes[before + got]);
}

/// Returns whether there was room for every whole line that has been read.
bool Batch::admit_lines(Input& input, Budget budget, base::ThreadPool& pool) {
  // An empty batch takes some lines even if text that was read before has used up the room.
  const u64 bytes =
      std::max(room(budget), size_ == 0 ? budget.bytes / 8 + cost_per_line(budget) : 0);
  const u64 most = std::min(bytes / cost_per_line(budget), most_lines - size_);
  const u64 first = text_.starts.size() - 1;
  const Unsplit unsplit{.text = {text_.bytes.data(), text_.bytes.size()},
                        .begin = text_.starts[first],
                        .scanned = text_.starts[first] + scanned_,
                        .more_follows = !input.is_drained() || !input.ends_file};
  bool all = find_line_ends(format_.layout, unsplit, most, text_.starts, pool);
  const u64 found = text_.starts.size() - 1 - first;
  if (lists_counts_) counts_.resize(size_ + found);
  const u64 count = format_.code == Code::line ? found : encode_from(first, input, budget, pool);
  all = all && count == found;

  text_.starts.resize(first + count + 1);
  scanned_ = all ? text_.bytes.size() - text_.starts[first + count] : 0;
  add_tags(input, first, count);
  size_ += count;
  input.count_lines(count);
  end_position_ = input.position;
  if (format_.code == Code::keys_and_line) text_.truncate(0);
  if (std::exchange(has_blank_line_, false)) drop_blank_lines(count, input);
  return all;
}

/// The counts that lines spell out were read with their keys.
void Batch::add_tags(const Input& input, u64 first, u64 count) {
  const bool in_prefix = format_.layout.tags > 0;
  if (size_ > 0 && input.position != end_position_) list_positions();
  if (lists_positions_) positions_.resize(size_ + count);
  for (u64 i = 0; lists_positions_ && i < count; ++i) {
    positions_[size_ + i] = in_prefix ? tag_in_prefix(first + i, 0) : input.position + i;
  }
  if (!lists_counts_) return;
  counts_.resize(size_ + count);
  for (u64 i = 0; i < count && (in_prefix || !format_.reads_counts()); ++i) {
    counts_[size_ + i] = in_prefix ? tag_in_prefix(first + i, format_.layout.tags - 1) : 1;
  }
}

void Batch::list_positions() {
  if (lists_positions_ || !format_.tags.positions) return;
  positions_.resize(size_);
  std::iota(positions_.data(), positions_.data() + size_, end_position_ - size_);
  lists_positions_ = true;
}

void Batch::list_counts() {
  if (lists_counts_) return;
  counts_.resize(size_);
  std::fill_n(counts_.data(), size_, 1);
  lists_counts_ = true;
}

/// Among the last `count`.
void Batch::drop_blank_lines(u64 count, Input& input) {
  const u64 first = size_ - count;
  std::vector<u8> wanted;
  for (u64 i = first; i < size_; ++i) {
    if (!format_.is_blank(line(i))) continue;
    if (wanted.empty()) wanted.assign(size_ - i, 1);
    wanted[wanted.size() - (size_ - i)] = 0;
  }
  if (wanted.empty()) return;
  keep(wanted);
  if (format_.blanks == Blanks::skipped || !lists_positions_) return;
  input.position -= count;
  for (u64 i = first; i < size_; ++i) positions_[i] = input.position++;
}

void Batch::drop(u64 lines) {
  move_lines(0, lines, size_ - lines);
  truncate(size_ - lines);
}

void Batch::keep(std::span<const u8> wanted) {
  list_positions();
  const u64 first = size_ - wanted.size();
  const std::vector<Stretch> stretches = wanted_stretches(wanted);
  u64 kept = first;
  for (u64 i = 0; i < stretches.size(); ++i) {
    if (i + 2 * prefetch_distance < stretches.size()) {
      prefetch_start(first + stretches[i + 2 * prefetch_distance].begin);
      prefetch_code_start(first + stretches[i + 2 * prefetch_distance].begin);
      prefetch_text(first + stretches[i + prefetch_distance].begin);
      __builtin_prefetch(code(first + stretches[i + prefetch_distance].begin).data());
    }
    move_lines(kept, first + stretches[i].begin, stretches[i].size);
    kept += stretches[i].size;
  }
  truncate(kept);
}

void Batch::move_lines(u64 to, u64 from, u64 count) {
  if (to == from) return;
  if (format_.code != Code::keys_and_line) text_.move(to, from, count);
  if (format_.code != Code::line) codes_.move(to, from, count);
  if (lists_positions_) std::copy_n(positions_.data() + from, count, positions_.data() + to);
  if (lists_counts_) std::copy_n(counts_.data() + from, count, counts_.data() + to);
}

void Batch::truncate(u64 count) {
  if (format_.code != Code::keys_and_line) text_.truncate(count);
  if (format_.code != Code::line) codes_.truncate(count);
  if (lists_positions_) positions_.resize(count);
  if (lists_counts_) counts_.resize(count);
  size_ = count;
}

void Batch::trim(u64 budget) {
  // Text that only passes through on its way into the codes will need its pages again.
  const u64 slack = format_.code == Code::keys_and_line ? budget / passing_share : 0;
  text_.bytes.trim(2 * slack);
  text_.starts.trim(slack / 2);
  codes_.bytes.trim();
  codes_.starts.trim();
  positions_.trim();
  counts_.trim();
  blocks_.clear();
}

u64 Batch::largest_line() const {
  const bool has_two_parts = &held() != &coded();
  u64 largest = 0;
  for (u64 i = 0; i < size_; ++i) {
    largest = std::max<u64>(largest, held()[i].size() + (has_two_parts ? codes_[i].size() : 0));
  }
  return largest;
}

u64 Batch::cost_per_line(Budget budget) const {
  const bool two_starts = format_.code == Code::keys || format_.code == Code::tag;
  return (1 + two_starts + format_.tags.size()) * sizeof(u64) + budget.extra_per_line;
}

u64 Batch::room(Budget budget) const {
  const u64 used = text_.bytes.size() + codes_.bytes.size() + size_ * cost_per_line(budget);
  return budget.bytes - std::min(used, budget.bytes);
}

}  // namespace lexrow::runs
