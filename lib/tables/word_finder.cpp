#include "tables/word_finder.hpp"

#include <algorithm>

#include "base/partition_point.hpp"
#include "tables/text_codes.hpp"

namespace lexrow::tables {
namespace {

constexpr u64 fan_out = 8;
constexpr u64 sample_step = fan_out * fan_out;

u64 first_chunk(std::string_view word) {
  const auto* const bytes = reinterpret_cast<const u8*>(word.data());
  return jobs::chunk_at({bytes, word.size()}, 0, bytes + word.size());
}

}  // namespace

WordFinder::WordFinder(const jobs::Column& column, jobs::Indices order)
    : column_(column), order_(order) {
  const u64 edge = base::partition_point(0, column.rows, [&](u64 place) {
    return column.is_null(position(place)) == column.nulls_first;
  });
  present_ = column.nulls_first ? Index::Range{edge, column.rows} : Index::Range{0, edge};
  for (u64 place = present_.begin; place < present_.end; place += sample_step) {
    const std::string_view word = word_at(place);
    sample_bytes_.insert(sample_bytes_.end(), word.begin(), word.end());
    sample_offsets_.push_back(sample_bytes_.size());
    sample_chunks_.push_back(first_chunk(word));
  }
}

Index::Range WordFinder::equal_range(std::string_view word) const {
  return find(word, std::string_view::npos);
}

Index::Range WordFinder::prefix_range(std::string_view prefix) const {
  return find(prefix, prefix.size());
}

std::string_view WordFinder::word_at(u64 place) const {
  return text_of(column_.values[column_.entry(position(place))]);
}

Index::Range WordFinder::find(std::string_view query, u64 length) const {
  const auto compare = [&](std::string_view word) {
    word = word.substr(0, length);
    return column_.descending ? query.compare(word) : word.compare(query);
  };
  const u64 chunk = first_chunk(query);
  const u64 mask = length < sizeof(u64) ? ~(~u64{0} >> 8 * length) : ~u64{0};
  // The first place whose word compares as `limit` or more.
  const auto bound = [&](int limit) {
    const u64 passed = base::partition_point(0, sample_chunks_.size(), [&](u64 i) {
      if (const u64 start = sample_chunks_[i] & mask; start != chunk) {
        return (start < chunk) != column_.descending;
      }
      const char* const bytes = sample_bytes_.data();
      return compare({bytes + sample_offsets_[i], bytes + sample_offsets_[i + 1]}) < limit;
    });
    if (passed == 0) return present_.begin;
    u64 last = present_.begin + (passed - 1) * sample_step;  // That is known to come before.
    for (const u64 step : {fan_out, u64{1}}) {
      // Asking for all the candidates at once lets their cache misses overlap.
      const u64 count = std::min(fan_out - 1, (present_.end - 1 - last) / step);
      for (u64 i = 1; i <= count; ++i) __builtin_prefetch(word_at(last + i * step).data());
      last += step * base::partition_point(0, count, [&](u64 i) {
                return compare(word_at(last + (i + 1) * step)) < limit;
              });
    }
    return last + 1;
  };

  // Most words occur once or never, and then need no second search.
  const u64 begin = bound(0);
  for (u64 end = begin; end < begin + 2; ++end) {
    if (end == present_.end || compare(word_at(end)) != 0) return {begin, end};
  }
  return {begin, bound(1)};
}

}  // namespace lexrow::tables
