// How a batch gets the codes of its lines.

#include <algorithm>

#include "base/failure.hpp"
#include "runs/batch.hpp"

namespace lexrow::runs {
namespace {

constexpr u64 largest_block_codes = u64{1} << 20;
constexpr u64 smallest_share = u64{1} << 16;
constexpr u64 prefetch_bytes = 1024;

}  // namespace

/// Encodes the lines of `text_` from `first` on, a wave of blocks at a time, as far as their codes
/// fit. Returns their number.
u64 Batch::encode_from(u64 first, const Input& input, Budget budget, base::ThreadPool& pool) {
  const Region<u64>& starts = text_.starts;
  const u64 end = starts.size() - 1;
  blocks_.resize(pool.size() == 1 ? 1 : 4 * pool.size());
  const u64 share = std::max((starts[end] - starts[first]) / blocks_.size() + 1, smallest_share);
  const u64 code_bytes = std::min(budget.bytes / 32 / blocks_.size(), largest_block_codes);
  const u64 block_bytes = std::min(share, code_bytes / format_.encoder->expansion());
  codes_.starts.resize(size_ + 1 + end - first);
  codes_.starts.populate(size_ + 1, pool);
  u64* const code_ends = &codes_.starts[size_ + 1];

  u64 done = first;
  for (bool fits = true; fits && done < end;) {
    u64 count = 0;
    const u64 wave_end = starts[done] + block_bytes * blocks_.size();
    for (u64 next = done; count < blocks_.size() && next < end && starts[next] <= wave_end;) {
      Block& block = blocks_[count++];
      block.begin = next;
      block.end = next =
          std::lower_bound(&starts[next + 1], &starts[end], starts[next] + block_bytes) -
          starts.data();
    }
    pool.for_each(count, [&](u64 index, unsigned /*thread*/) {
      encode_block(blocks_[index], code_ends, input, first);
    });

    const u64 wave_destination = codes_.bytes.size();
    u64 admitted = 0;
    for (; admitted < count; ++admitted) {
      Block& block = blocks_[admitted];
      // Of several bad records, the first is reported, whichever thread came upon one first.
      if (!block.failure.empty()) throw Error(ErrorCode::malformed_input, block.failure);
      const u64 cost = block.codes.size() + (block.end - first) * cost_per_line(budget);
      fits = (size_ == 0 && done == first) || cost <= room(budget);
      if (!fits) break;
      block.destination = codes_.bytes.size();
      codes_.bytes.resize(block.destination + block.codes.size());
      has_blank_line_ = has_blank_line_ || block.has_blank_line;
      done = block.end;
    }
    codes_.bytes.populate(wave_destination, pool);
    pool.for_each(admitted, [&](u64 index, unsigned /*thread*/) {
      const Block& block = blocks_[index];
      std::ranges::copy(block.codes.view(), &codes_.bytes[block.destination]);
      for (u64 i = block.begin; i < block.end; ++i) code_ends[i - first] += block.destination;
    });
  }
  codes_.starts.resize(size_ + 1 + done - first);
  return done - first;
}

/// No code of keys is a prefix of another, so any difference shows within the shorter one.
inline bool Batch::is_beyond_bound(std::string_view keys) const {
  const auto [ours, theirs] = std::ranges::mismatch(keys, bound_);
  if (ours == keys.end() || theirs == bound_.end()) return false;
  return (static_cast<u8>(*ours) > static_cast<u8>(*theirs)) != format_.descending;
}

void Batch::encode_block(Block& block, u64* code_ends, const Input& input, u64 first) const {
  base::TextBuffer& codes = block.codes;
  codes.clear();
  block.has_blank_line = false;
  const bool reads_counts = format_.reads_counts();
  u64 i = block.begin;
  try {
    for (; i < block.end; ++i) {
      const u64 start = codes.size();
      std::string_view stored = unprefixed(i);
      __builtin_prefetch(stored.data() + prefetch_bytes);
      __builtin_prefetch(stored.data() + prefetch_bytes + 64);
      const std::string_view line = format_.layout.without_line_end(stored);
      if (format_.code == Code::tag) {
        const u64 code = format_.code_of_tag(tag_in_prefix(i, 0));
        codes.commit(keys::store_big_endian(code, codes.room(sizeof code)));
      } else if (format_.blanks != Blanks::kept && format_.is_blank(line)) {
        block.has_blank_line = true;
      } else {
        format_.encoder->encode(line, codes, block.buffers);
        if (reads_counts) counts_[size_ + i - first] = block.buffers.count;
      }
      if (format_.code == Code::keys_and_line) {
        if (!bound_.empty() && is_beyond_bound(codes.view().substr(start))) {
          stored.remove_prefix(line.size());
        }
        char* const out = codes.room(stored.size() + keys::readable_slack);
        codes.commit(keys::store_big_endian(stored.size(), keys::copy_with_slack(stored, out)));
      }
      code_ends[i - first] = codes.size();
    }
  } catch (const Error& error) {
    if (error.code() != ErrorCode::malformed_input) throw;
    const bool is_record = format_.layout.csv || format_.layout.record_size > 0;
    block.failure = input.name + (is_record ? ", record " : ", line ") +
                    std::to_string(input.lines + i - first + 1) + ", " + error.what();
  }
}

}  // namespace lexrow::runs
