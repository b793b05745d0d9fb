#include "bench/cpu_words/peers.hpp"

#include <algorithm>
#include <cstring>

#include <boost/sort/spreadsort/string_sort.hpp>
#include <ips4o.hpp>

namespace lexrow::bench {

void ips4o_argsort(std::span<const std::string_view> words, std::span<CachedWord> items) {
  for (u64 i = 0; i < words.size(); ++i) {
    u64 chunk = 0;
    std::memcpy(&chunk, words[i].data(), std::min<u64>(words[i].size(), 8));
    items[i] = {__builtin_bswap64(chunk), i};
  }
  ips4o::sort(items.begin(), items.end(), [words](const CachedWord& a, const CachedWord& b) {
    if (a.chunk != b.chunk) return a.chunk < b.chunk;
    const int sign = words[a.index].compare(words[b.index]);
    return sign != 0 ? sign < 0 : a.index < b.index;
  });
}

void boost_string_sort(std::span<std::string_view> words) {
  boost::sort::spreadsort::string_sort(
      words.begin(), words.end(),
      [](std::string_view word, std::size_t i) { return static_cast<unsigned char>(word[i]); },
      [](std::string_view word) { return word.size(); }, std::less<>());
}

}  // namespace lexrow::bench
