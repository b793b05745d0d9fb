#pragma once

#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lexrow/words.hpp>

#include "faults/calls.hpp"

namespace lexrow::test {

/// The groups of equal words, in sorted order.
struct WordGroups {
  std::vector<u32> first{};
  std::vector<u32> counts{};
  std::vector<u32> ranks{};  ///< The group of each word.
};

/// Words with a few long prefixes and many repeats, so that a sort has ties of every size.
struct WordCase {
  static constexpr u64 width = 40;

  WordCase(u64 count, bool ragged) {
    std::minstd_rand random(1);
    for (u64 i = 0; i < count; ++i) {
      std::string word = std::string(20, "abc"[random() % 3]) + std::to_string(random() % count);
      if (!ragged) word.resize(width, '.');
      bytes.insert(bytes.end(), word.begin(), word.end());
      offsets.push_back(bytes.size());
      words.push_back(std::move(word));
    }
    order = stable_order<std::string>(words);
  }

  Words words_in(Call& call, Memory memory) const {
    return {.bytes = call.input(bytes), .count = words.size(), .width = width, .memory = memory};
  }

  Strings strings_in(Call& call, Memory memory) const {
    return {call.input(bytes), call.input(offsets), words.size(), memory};
  }

  /// They are in host memory, and so must the call's arrays be.
  std::vector<std::string_view> views_in(Call& call) const {
    const char* text = call.input(bytes);
    std::vector<std::string_view> views(words.size());
    for (u64 i = 0; i < views.size(); ++i) views[i] = {text + offsets[i], words[i].size()};
    return views;
  }

  [[nodiscard]] WordGroups groups() const {
    WordGroups found{.ranks = std::vector<u32>(words.size())};
    for (const u32 i : order) {
      if (found.first.empty() || words[found.first.back()] != words[i]) {
        found.first.push_back(i);
        found.counts.push_back(0);
      }
      ++found.counts.back();
      found.ranks[i] = found.first.size() - 1;
    }
    return found;
  }

  /// Sets `bytes` and `offsets` to the words in sorted order.
  void put_in_order() {
    bytes.clear();
    offsets = {0};
    for (const u32 i : order) {
      bytes.insert(bytes.end(), words[i].begin(), words[i].end());
      offsets.push_back(bytes.size());
    }
  }

  std::vector<std::string> words;
  std::vector<char> bytes;
  std::vector<u32> offsets{0};
  std::vector<u32> order;
};

}  // namespace lexrow::test
