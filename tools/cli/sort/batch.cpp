#include "cli/sort/batch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

namespace lexrow::cli::sort {
namespace {

constexpr u64 most_lines = 0xffff'ffff;
constexpr u64 first_read = u64{1} << 16;
constexpr u64 smallest_read = 256;
constexpr u64 split_piece = u64{1} << 20;
constexpr u64 largest_encoding_piece = u64{1} << 19;

u64 count_byte(std::string_view text, char wanted) {
  // A counter of one byte lets the compiler use every lane of a vector.
  constexpr u64 stretch = 240;
  u64 count = 0;
  for (; text.size() >= stretch; text.remove_prefix(stretch)) {
    u8 found = 0;
    for (u64 i = 0; i < stretch; ++i) found += text[i] == wanted;
    count += found;
  }
  return count + std::ranges::count(text, wanted);
}

/// Fills `ends` with the offsets that follow the first delimiters from `text[begin]` on.
void find_line_ends(const char* text, u64 begin, char delimiter, std::span<u64> ends) {
  for (auto end = ends.begin(); end != ends.end(); begin += 64) {
    u64 matches = match_block(text + begin, 64, delimiter);
    for (; matches != 0 && end != ends.end(); matches &= matches - 1) {
      *end++ = begin + std::countr_zero(matches) + 1;
    }
  }
}

/// Lines whose codes one thread writes to a buffer of its own, as their size is not known before.
struct alignas(64) EncodingPiece {
  u64 begin = 0;
  u64 end = 0;
  u64 destination = 0;
  TextBuffer codes;
  TextBuffer scratch;
};

}  // namespace

Batch::Batch(std::unique_ptr<Source> source, const Layout& layout, const KeyEncoder& encoder)
    : source_(std::move(source)), layout_(layout), encoder_(encoder) {
  text_.resize(0);
  starts_.resize(1);
  starts_[0] = 0;
  if (encoder_.is_identity()) return;
  code_starts_.resize(1);
  code_starts_[0] = 0;
}

// Short lines cost many times their text. Reading a quarter of the room at a time keeps the text
// that is left over small, and still fills the budget in a few steps.
void Batch::load(Budget budget, core::ThreadPool& pool) {
  while (admit_lines(budget, pool) && !source_ended_) {
    if (size_ > 0 && room(budget) <= budget.bytes / 16) break;
    read(std::max({room(budget) / 4, budget.bytes / 64, smallest_read}), pool);
  }
  text_.trim();
  starts_.trim();
  codes_.trim();
  code_starts_.trim();
}

void Batch::drop(u64 lines) {
  const u64 kept = text_.size() - starts_[lines];
  std::memmove(text_.data(), &text_[starts_[lines]], kept);
  text_.resize(kept);
  starts_.resize(1);
  if (!encoder_.is_identity()) codes_.resize(0);
  dropped_ += lines;
  size_ = 0;
  scanned_ = 0;
}

u64 Batch::largest_line() const {
  u64 largest = 0;
  for (u64 i = 0; i < size_; ++i) {
    largest =
        std::max<u64>(largest, stored(i).size() + (encoder_.is_identity() ? 0 : code(i).size()));
  }
  return largest;
}

u64 Batch::cost_per_line(Budget budget) const {
  return (encoder_.is_identity() ? 1 : 2) * sizeof(u64) + budget.extra_per_line;
}

u64 Batch::room(Budget budget) const {
  const u64 used = text_.size() + codes_.size() + size_ * cost_per_line(budget);
  return budget.bytes - std::min(used, budget.bytes);
}

void Batch::read(u64 most, core::ThreadPool& pool) {
  const u64 before = text_.size();
  // The extra bytes take a missing delimiter, and show that the source has ended.
  const u64 expected = source_->expected();
  const u64 wanted = std::min(most, expected > 0 ? expected + 2 : std::max(before, first_read));
  text_.resize(before + wanted);
  const u64 got = source_->read({&text_[before], wanted}, pool);
  text_.resize(before + got);
  source_ended_ = got < wanted;
}

/// Returns whether there was room for every whole line that has been read.
bool Batch::admit_lines(Budget budget, core::ThreadPool& pool) {
  // An empty batch takes some lines even if text that was read before has used up the room.
  const u64 bytes =
      std::max(room(budget), size_ == 0 ? budget.bytes / 8 + cost_per_line(budget) : 0);
  const u64 most = std::min(bytes / cost_per_line(budget), most_lines - size_);
  const u64 found = layout_.record_size > 0 ? split_records(most) : split_lines(most, pool);
  const u64 all = size_ + found;
  if (encoder_.is_identity()) {
    size_ = starts_.size() - 1;
  } else {
    encode_up_to(starts_.size() - 1, budget, pool);
    starts_.resize(size_ + 1);
  }
  scanned_ = size_ == all ? text_.size() : starts_[size_];
  return size_ == all;
}

/// Adds up to `most` entries to `starts_`, and returns how many whole lines are waiting.
u64 Batch::split_lines(u64 most, core::ThreadPool& pool) {
  const std::string_view text(&text_[scanned_], text_.size() - scanned_);
  std::vector<u64> before(divide_up(text.size(), split_piece) + 1);
  pool.for_each(before.size() - 1, [&](u64 piece, unsigned /*thread*/) {
    before[piece + 1] =
        count_byte(text.substr(piece * split_piece, split_piece), layout_.delimiter);
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  starts_.resize(size_ + 1 + std::min(before.back(), most));
  starts_.populate(size_ + 1, pool);
  u64* ends = &starts_[size_ + 1];
  pool.for_each(before.size() - 1, [&](u64 piece, unsigned /*thread*/) {
    find_line_ends(
        text_.data(), scanned_ + piece * split_piece, layout_.delimiter,
        {ends + std::min(before[piece], most), ends + std::min(before[piece + 1], most)});
  });
  return before.back();
}

u64 Batch::split_records(u64 most) {
  const u64 stride = layout_.record_size + layout_.tag_size;
  const u64 found = text_.size() / stride - size_;
  starts_.resize(size_ + 1 + std::min(found, most));
  for (u64 i = size_ + 1; i < starts_.size(); ++i) starts_[i] = i * stride;
  return found;
}

/// Admits the lines before `end` as far as their codes fit, a wave of pieces at a time.
void Batch::encode_up_to(u64 end, Budget budget, core::ThreadPool& pool) {
  std::vector<EncodingPiece> pieces(pool.size() == 1 ? 1 : 4 * pool.size());
  const u64 piece_size = std::min(budget.bytes / 64 / pieces.size(), largest_encoding_piece);
  code_starts_.resize(end + 1);
  code_starts_.populate(size_ + 1, pool);
  for (bool fits = true; fits && size_ < end;) {
    u64 count = 0;
    const u64 wave_end = starts_[size_] + piece_size * pieces.size();
    for (u64 next = size_; count < pieces.size() && next < end && starts_[next] <= wave_end;) {
      EncodingPiece& piece = pieces[count++];
      piece.begin = next;
      piece.end = next =
          std::lower_bound(&starts_[next + 1], &starts_[end], starts_[next] + piece_size) -
          starts_.data();
    }
    pool.for_each(count, [&](u64 index, unsigned /*thread*/) {
      EncodingPiece& piece = pieces[index];
      piece.codes.clear();
      for (u64 i = piece.begin; i < piece.end; ++i) {
        encoder_.encode(line(i), piece.codes, piece.scratch);
        code_starts_[i + 1] = piece.codes.size();
      }
    });

    const u64 wave_destination = codes_.size();
    u64 admitted = 0;
    for (; admitted < count; ++admitted) {
      EncodingPiece& piece = pieces[admitted];
      const u64 cost = piece.codes.size() + (piece.end - piece.begin) * cost_per_line(budget);
      fits = size_ == 0 || cost <= room(budget);
      if (!fits) break;
      piece.destination = codes_.size();
      codes_.resize(codes_.size() + piece.codes.size());
      size_ = piece.end;
    }
    codes_.populate(wave_destination, pool);
    pool.for_each(admitted, [&](u64 index, unsigned /*thread*/) {
      const EncodingPiece& piece = pieces[index];
      std::ranges::copy(piece.codes.view(), &codes_[piece.destination]);
      for (u64 i = piece.begin; i < piece.end; ++i) code_starts_[i + 1] += piece.destination;
    });
  }
  code_starts_.resize(size_ + 1);
}

}  // namespace lexrow::cli::sort
