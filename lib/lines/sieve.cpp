#include "lines/sieve.hpp"

#include <algorithm>
#include <functional>

#include "lines/order.hpp"

namespace lexrow::lines {
namespace {

constexpr u64 lines_per_task = u64{1} << 13;
constexpr u64 fewest_to_sort = 256;

}  // namespace

void Sieve::sift(runs::Batch& batch, u64 first) {
  if (!is_active()) return;
  wanted_.assign(batch.size() - first, closed_ || plan_.top == 0 ? 0 : 1);
  if (bound_) mark_below(*bound_, batch);
  keep_wanted(batch);
  if (plan_.orders_by_tag) {
    closed_ = closed_ || (plan_.format.tags == runs::Tags::positions && batch.size() >= plan_.top);
  } else if (batch.size() / 2 >= std::max({plan_.top, kept_, fewest_to_sort})) {
    // Each sort halves the batch, so all of them take about twice the time of one over its lines.
    keep_top(batch);
  }
}

void Sieve::keep_wanted(runs::Batch& batch) {
  if (plan_.hashes) return distinct_.keep_new(batch, wanted_);
  batch.keep(wanted_);
}

// A line that ties with the bound comes after it, and matters only if it adds to a count.
void Sieve::mark_below(std::string_view bound, const runs::Batch& batch) {
  const int limit = plan_.form == Form::repeats || plan_.hashes ? 1 : 0;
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
  const Order order(job_.context, batch, plan_.unique);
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

void Sieve::drop_rare(runs::Batch& batch) {
  if (plan_.top >= batch.size()) return;
  std::vector<u64> counts(&batch.count(0), &batch.count(0) + batch.size());
  const auto last = counts.begin() + static_cast<std::ptrdiff_t>(plan_.top - 1);
  std::ranges::nth_element(counts, last, std::greater());
  wanted_.resize(batch.size());
  for (u64 i = 0; i < batch.size(); ++i) wanted_[i] = batch.count(i) >= *last;
  batch.keep(wanted_);
}

}  // namespace lexrow::lines
