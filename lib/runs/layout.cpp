#include "runs/layout.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <vector>

#include "csv/split.hpp"

namespace lexrow::runs {
namespace {

constexpr u64 block_bytes = u64{1} << 18;
constexpr u64 prefetch_bytes = 1024;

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
void list_delimiters(std::string_view text, u64 begin, char delimiter, std::span<u64> ends) {
  for (auto end = ends.begin(); end != ends.end(); begin += 64) {
    u64 matches = csv::positions_of(delimiter, text.data() + begin);
    for (; matches != 0 && end != ends.end(); matches &= matches - 1) {
      *end++ = begin + std::countr_zero(matches) + 1;
    }
  }
}

/// Calls `count(block)` for each block, and then `list(block, its part of ends)`.
template <class Count, class List>
bool count_and_list(u64 blocks, u64 most, Region<u64>& ends, base::ThreadPool& pool,
                    const Count& count, const List& list) {
  std::vector<u64> before(blocks + 1);
  pool.for_each(blocks, [&](u64 block, unsigned /*thread*/) { before[block + 1] = count(block); });
  std::partial_sum(before.begin(), before.end(), before.begin());
  const u64 known = ends.size();
  ends.resize(known + std::min(before.back(), most));
  ends.populate(known, pool);
  u64* const fresh = &ends[known];
  pool.for_each(blocks, [&](u64 block, unsigned /*thread*/) {
    list(block, std::span(fresh + std::min(before[block], most),
                          fresh + std::min(before[block + 1], most)));
  });
  return before.back() <= most;
}

bool split_lines(char delimiter, const Unsplit& unsplit, u64 most, Region<u64>& ends,
                 base::ThreadPool& pool) {
  const auto start = [&](u64 block) { return unsplit.scanned + block * block_bytes; };
  return count_and_list(
      divide_up(unsplit.text.size() - unsplit.scanned, block_bytes), most, ends, pool,
      [&](u64 block) {
        return count_byte(unsplit.text.substr(start(block), block_bytes), delimiter);
      },
      [&](u64 block, std::span<u64> part) {
        list_delimiters(unsplit.text, start(block), delimiter, part);
      });
}

bool split_csv(csv::Dialect dialect, const Unsplit& unsplit, u64 most, Region<u64>& ends,
               base::ThreadPool& pool) {
  const std::vector<std::string_view> blocks = csv::split(
      unsplit.text.substr(unsplit.begin), dialect, block_bytes, unsplit.more_follows, pool);
  std::vector<std::vector<u64>> found(blocks.size());
  const auto scan = [&](u64 index) {
    const std::string_view block = blocks[index];
    const u64 offset = block.data() - unsplit.text.data();
    std::vector<u64> list;
    list.reserve(block.size() / 64);
    for (csv::Scanner scanner(block, dialect); scanner.next();) {
      __builtin_prefetch(block.data() + scanner.position() + prefetch_bytes);
      for (u64 bits = scanner.line_ends(); bits != 0; bits &= bits - 1) {
        const u64 at = scanner.position() + std::countr_zero(bits);
        const bool before_lf = block[at] == '\r' && at + 1 < block.size() && block[at + 1] == '\n';
        if (!before_lf) list.push_back(offset + at + 1);
      }
    }
    return (found[index] = std::move(list)).size();
  };
  return count_and_list(blocks.size(), most, ends, pool, scan, [&](u64 index, std::span<u64> part) {
    std::copy_n(found[index].begin(), part.size(), part.begin());
  });
}

bool split_records(u64 size, const Unsplit& unsplit, u64 most, Region<u64>& ends) {
  const u64 found = (unsplit.text.size() - unsplit.begin) / size;
  const u64 known = ends.size();
  ends.resize(known + std::min(found, most));
  for (u64 i = known; i < ends.size(); ++i) ends[i] = unsplit.begin + (i - known + 1) * size;
  return found <= most;
}

bool split_tagged(u64 prefix_size, const Unsplit& unsplit, u64 most, Region<u64>& ends) {
  for (u64 end = unsplit.begin; end + prefix_size <= unsplit.text.size(); --most) {
    end += prefix_size + keys::load_big_endian(&unsplit.text[end]);
    if (end > unsplit.text.size()) break;
    if (most == 0) return false;
    ends.resize(ends.size() + 1);
    ends[ends.size() - 1] = end;
  }
  return true;
}

}  // namespace

std::string_view Layout::missing_line_end(std::string_view text) const {
  if (text.empty() || tags > 0 || record_size > 0 || text.back() == delimiter) return {};
  if (text.back() == '\r' && csv) return {};
  return delimiter != '\n' || text.back() == '\r' ? std::string_view(&delimiter, 1) : line_end;
}

bool find_line_ends(const Layout& layout, const Unsplit& unsplit, u64 most, Region<u64>& ends,
                    base::ThreadPool& pool) {
  if (layout.tags > 0) return split_tagged(layout.prefix_size(), unsplit, most, ends);
  if (layout.record_size > 0) return split_records(layout.record_size, unsplit, most, ends);
  if (layout.csv) return split_csv(*layout.csv, unsplit, most, ends, pool);
  return split_lines(layout.delimiter, unsplit, most, ends, pool);
}

}  // namespace lexrow::runs
