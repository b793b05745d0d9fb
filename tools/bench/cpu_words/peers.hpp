// The packaged string sorters that lexrow is timed beside. Each runs on one thread.
#pragma once

#include <span>
#include <string_view>

#include "base/basics.hpp"

namespace lexrow::bench {

/// Carries a word's first 8 bytes, so that most comparisons do not follow a pointer.
struct CachedWord {
  u64 chunk;
  u64 index;
};

/// A stable argsort: `items[i].index` is the word that sorts i-th.
void ips4o_argsort(std::span<const std::string_view> words, std::span<CachedWord> items);

/// Sorts the views themselves, and is spared being stable.
void boost_string_sort(std::span<std::string_view> words);

}  // namespace lexrow::bench
