#include "lines/order.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace lexrow::lines {
namespace {

constexpr u64 lines_per_task = u64{1} << 13;
constexpr u64 prefetch_distance = 8;

/// Neighbours in the order.
struct Range {
  u64 begin;
  u64 end;
};

/// `shared[i]` is how many bytes line i has in common with the one before. Returns the longest
/// ranges that share all up to a text in which two of their lines differ, which `texts[i]` gives.
std::vector<Range> find_ranges(const std::vector<u64>& shared, const std::vector<u64>& texts) {
  std::vector<Range> ranges;
  u64 last_text = 0;
  for (u64 i = 1; i < shared.size(); ++i) {
    if (texts[i] == 0 || (!ranges.empty() && i < ranges.back().end && texts[i] >= last_text))
      continue;
    Range range{i - 1, i + 1};
    while (shared[range.begin] >= texts[i]) --range.begin;
    while (range.end < shared.size() && shared[range.end] >= texts[i]) ++range.end;
    while (!ranges.empty() && ranges.back().begin >= range.begin) ranges.pop_back();
    ranges.push_back(range);
    last_text = texts[i];
  }
  return ranges;
}

}  // namespace

Order::Order(const runs::Batch& batch) : batch_(batch) {
  lines_.resize(batch.size());
  std::iota(lines_.data(), lines_.data() + batch.size(), 0);
}

Order::Order(const runs::Batch& batch, bool distinct, Job& job) : batch_(batch) {
  const WordOptions direction{.descending = batch.format().descending};
  lines_.resize(batch.size());
  if (distinct) repeats_.resize(batch.size());
  batch.with_codes([&](const auto& codes) {
    if (!distinct) return argsort(job.context, codes, lines_.data(), direction);
    lines_.resize(count_distinct(job.context, codes, lines_.data(), repeats_.data(), direction));
  });
  if (batch.format().collation != nullptr) {
    job.context.release_scratch();
    collate(job.pool);
  }
}

// Bytes have put the codes in order, except where they first differ within a collated text.
void Order::collate(base::ThreadPool& pool) {
  std::vector<u64> shared(size());
  std::vector<u64> texts(size());
  pool.for_ranges(size(), lines_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = std::max<u64>(begin, 1); i < end; ++i) {
      batch_.prefetch_code_start(lines_[std::min(i + 2 * prefetch_distance, end - 1)]);
      __builtin_prefetch(batch_.code(lines_[std::min(i + prefetch_distance, end - 1)]).data());
      const auto [offset, text] =
          keys::Collation::find_difference(batch_.code(lines_[i - 1]), batch_.code(lines_[i]));
      shared[i] = offset;
      texts[i] = text.value_or(0);
    }
  });
  const std::vector<Range> ranges = find_ranges(shared, texts);
  const u64 grain = divide_up(ranges.size() + 1, u64{16} * pool.size());
  pool.for_ranges(ranges.size(), grain, [&](u64 first, u64 last, unsigned /*thread*/) {
    std::vector<u32> places;
    for (const auto [begin, end] : std::span(ranges).subspan(first, last - first)) {
      const u32* const lines = &lines_[begin];
      places.resize(end - begin);
      std::iota(places.begin(), places.end(), 0);
      std::ranges::sort(places, [&](u32 a, u32 b) {
        const int order = batch_.format().compare(batch_.code(lines[a]), batch_.code(lines[b]));
        return order != 0 ? order < 0 : a < b;
      });
      permute(begin, places);
    }
  });
}

void Order::permute(u64 begin, std::span<const u32> places) {
  std::vector<u32> moved(places.size());
  for (const runs::Region<u32>* numbers : {&lines_, &repeats_}) {
    if (numbers->size() == 0) continue;
    std::ranges::transform(places, moved.begin(), [&](u32 i) { return (*numbers)[begin + i]; });
    std::ranges::copy(moved, numbers->data() + begin);
  }
}

void Order::sort_by_tag(Job& job) {
  const runs::Format& format = batch_.format();
  runs::Region<char> words;
  words.resize(size() * sizeof(u64));
  job.pool.for_ranges(size(), lines_per_task, [&](u64 i, u64 end, unsigned /*thread*/) {
    for (; i < end; ++i) {
      batch_.prefetch_tags(lines_[std::min(i + 2 * prefetch_distance, end - 1)]);
      const u64 tag = format.tags.positions ? batch_.position(lines_[i]) : count(i);
      keys::store_big_endian(format.code_of_tag(tag), &words[i * sizeof(u64)]);
    }
  });
  runs::Region<u32> places;
  places.resize(size());
  argsort(job.context, Words{words.data(), size(), sizeof(u64)}, places.data());
  permute(0, {places.data(), size()});
}

void Order::keep_if(const std::function<bool(u64 line, u64 count)>& test) {
  u64 kept = 0;
  for (u64 i = 0; i < size(); ++i) {
    if (!test(lines_[i], count(i))) continue;
    if (repeats_.size() > 0) repeats_[kept] = repeats_[i];
    lines_[kept++] = lines_[i];
  }
  lines_.resize(kept);
}

}  // namespace lexrow::lines
