#include "lines/sieve.hpp"

#include <algorithm>
#include <functional>

namespace lexrow::lines {
namespace {

constexpr u64 lines_per_task = u64{1} << 13;
constexpr u64 fewest_to_sort = 256;
/// A larger hash table misses the cache. If most lines are new besides, a sort is faster.
constexpr u64 largest_cheap_table = u64{1} << 19;
/// While hashing pauses, a batch may grow by this factor.
constexpr u64 growth_in_pause = 16;

}  // namespace

void Sieve::sift(runs::Batch& batch, u64 first) {
  const u64 read = batch.size() - first;
  if (is_active()) {
    wanted_.assign(read, closed_ || plan_.top == 0 ? 0 : 1);
    if (bound_) mark_below(*bound_, batch);
    filters_.mark_in_memory(batch, wanted_);
    keep_wanted(batch);
  }
  if (!cuts_to_top()) return review_hashing(batch, read, batch.size() - first);
  // Each cut halves the batch, so all of them take about twice the time of one over its lines.
  const bool is_due = batch.size() / 2 >= std::max({plan_.top, kept_, fewest_to_sort});
  if (!plan_.orders_by_tag) {
    if (is_due) keep_top(batch);
  } else if (!plan_.format.shuffle_seed) {
    closed_ = closed_ || batch.size() >= plan_.top;
  } else if (is_due && !plan_.unique) {
    keep_top_of_shuffle(batch);
  }
}

void Sieve::keep_wanted(runs::Batch& batch) {
  if (hashes_) return distinct_.keep_new(batch, wanted_);
  batch.keep(wanted_);
}

// Only the hash table can add up the counts that lines spell out.
void Sieve::review_hashing(runs::Batch& batch, u64 read, u64 kept) {
  if (!plan_.unique || !plan_.format.tags.counts || plan_.format.reads_counts()) return;
  if (hashes_ && batch.size() > largest_cheap_table && kept > read / 2) {
    flush(batch);
    hashes_ = false;
    rehash_at_ = growth_in_pause * batch.size();
  } else if (!hashes_ && batch.size() >= rehash_at_) {
    keep_distinct(batch, Order(batch, /*distinct=*/true, job_));
  }
}

void Sieve::keep_distinct(runs::Batch& batch, const Order& order) {
  batch.list_counts();
  wanted_.assign(batch.size(), 0);
  for (u64 i = 0; i < order.size(); ++i) {
    batch.counter(order.lines()[i]) = order.count(i);
    wanted_[order.lines()[i]] = 1;
  }
  batch.keep(wanted_);
  job_.context.release_scratch();
  hashes_ = true;
  wanted_.assign(batch.size(), 1);
  keep_wanted(batch);
}

// A line that ties with the bound comes after it, and matters only if it adds to a count.
void Sieve::mark_below(std::string_view bound, const runs::Batch& batch) {
  const int limit = plan_.form == Form::repeats || hashes_ ? 1 : 0;
  const u64 first = batch.size() - wanted_.size();
  const u64 flip = plan_.format.descending ? ~u64{0} : 0;
  bound.remove_suffix(sizeof(u64));
  const u64 bound_chunk = keys::first_chunk(bound) ^ flip;
  u8* const wanted = wanted_.data();
  job_.pool.for_ranges(wanted_.size(), lines_per_task, [&](u64 i, u64 end, unsigned /*thread*/) {
    for (; i < end; ++i) {
      const std::string_view code = batch.code(first + i);
      const u64 chunk = keys::first_chunk(code) ^ flip;
      wanted[i] =
          chunk == bound_chunk ? plan_.format.compare(code, bound) < limit : chunk < bound_chunk;
    }
  });
}

void Sieve::keep_top(runs::Batch& batch) {
  flush(batch);
  const Order order(batch, plan_.unique, job_);
  const std::span<const u32> lines = order.lines();
  const bool counts_repeats = plan_.form == Form::repeats;
  u64 end = 0;
  u64 written = 0;
  for (; end < lines.size() && written < plan_.top; ++end) {
    const bool repeats =
        counts_repeats && end > 0 && batch.stored(lines[end]) == batch.stored(lines[end - 1]);
    written += repeats ? 0 : 1;
  }
  const std::string_view last = batch.code(lines[end - 1]);
  while (counts_repeats && end < lines.size() && batch.code(lines[end]) == last) ++end;
  if (written == plan_.top) {
    bound_ = std::string(last).append(sizeof(u64), 0);  // The padding lets `first_chunk` read it.
    batch.set_bound(last);
  }

  wanted_.assign(batch.size(), 0);
  for (const u32 line : lines.first(end)) wanted_[line] = 1;
  keep_wanted(batch);
  kept_ = end;
}

void Sieve::keep_top_of_shuffle(runs::Batch& batch) {
  const auto code = [&](u64 line) { return plan_.format.code_of_tag(batch.position(line)); };
  std::vector<u64> codes(batch.size());
  for (u64 i = 0; i < batch.size(); ++i) codes[i] = code(i);
  const auto last = codes.begin() + static_cast<std::ptrdiff_t>(plan_.top - 1);
  std::ranges::nth_element(codes, last);
  wanted_.resize(batch.size());
  for (u64 i = 0; i < batch.size(); ++i) wanted_[i] = code(i) <= *last;
  batch.keep(wanted_);
}

void Sieve::drop_rare(runs::Batch& batch) {
  if (!hashes_ || plan_.top >= batch.size()) return;
  std::vector<u64> counts(&batch.counter(0), &batch.counter(0) + batch.size());
  const auto last = counts.begin() + static_cast<std::ptrdiff_t>(plan_.top - 1);
  std::ranges::nth_element(counts, last, std::greater());
  wanted_.resize(batch.size());
  for (u64 i = 0; i < batch.size(); ++i) wanted_[i] = batch.count(i) >= *last;
  batch.keep(wanted_);
}

}  // namespace lexrow::lines
