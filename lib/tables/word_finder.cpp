#include "tables/word_finder.hpp"

#include <algorithm>

#include "tables/text_codes.hpp"

namespace lexrow::tables {
namespace {

constexpr u64 sample_step = 64;

/// The first number from `low` up to `high` that is not `before`, or `high`.
template <class Before>
u64 partition_point(u64 low, u64 high, const Before& before) {
  while (low < high) {
    const u64 middle = low + (high - low) / 2;
    if (before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

}  // namespace

WordFinder::WordFinder(const jobs::Column& column, jobs::Indices order)
    : column_(column), order_(order) {
  const u64 edge = partition_point(0, column.rows, [&](u64 place) {
    return column.is_null(position(place)) == column.nulls_first;
  });
  present_ = column.nulls_first ? Index::Range{edge, column.rows} : Index::Range{0, edge};
  for (u64 place = present_.begin; place < present_.end; place += sample_step) {
    const std::string_view word = word_at(place);
    sample_bytes_.insert(sample_bytes_.end(), word.begin(), word.end());
    sample_offsets_.push_back(sample_bytes_.size());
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
  // The first place whose word compares as `limit` or more.
  const auto bound = [&](int limit) {
    const u64 passed = partition_point(0, sample_offsets_.size() - 1, [&](u64 i) {
      const char* const bytes = sample_bytes_.data();
      return compare({bytes + sample_offsets_[i], bytes + sample_offsets_[i + 1]}) < limit;
    });
    if (passed == 0) return present_.begin;
    const u64 sampled = present_.begin + (passed - 1) * sample_step;
    return partition_point(sampled + 1, std::min(sampled + sample_step, present_.end),
                           [&](u64 place) { return compare(word_at(place)) < limit; });
  };

  // Most words occur once or never, and then need no second search.
  const u64 begin = bound(0);
  for (u64 end = begin; end < begin + 2; ++end) {
    if (end == present_.end || compare(word_at(end)) != 0) return {begin, end};
  }
  return {begin, bound(1)};
}

}  // namespace lexrow::tables
