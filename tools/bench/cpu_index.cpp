// One look-up at a time in 5.4 million words: an Index beside a binary search of sorted views.
#include <algorithm>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <benchmark/benchmark.h>

#include <lexrow/index.hpp>

namespace {

struct Dictionary {
  Dictionary() {
    std::mt19937_64 random(1);
    for (std::size_t i = 0; i < 5'400'000; ++i) {
      for (auto size = 6 + random() % 12; size > 0; --size) bytes += 'a' + random() % 26;
      offsets.push_back(bytes.size());
    }
    for (std::size_t i = 1; i < offsets.size(); ++i) {
      words.emplace_back(&bytes[offsets[i - 1]], offsets[i] - offsets[i - 1]);
    }
    sorted = words;
    std::ranges::sort(sorted);
  }

  std::string bytes;
  std::vector<std::size_t> offsets{0};
  std::vector<std::string_view> words;
  std::vector<std::string_view> sorted;
};

const Dictionary& dictionary() {
  static const Dictionary words;
  return words;
}

/// The words are not sorted, so each query lies far from the one before.
template <class Find>
void look_up(benchmark::State& state, const Find& find) {
  const Dictionary& all = dictionary();
  for (std::size_t i = 0; i < all.words.size(); i += 1000) {
    if (all.sorted[find(all.words[i])] != all.words[i]) return state.SkipWithError("a wrong place");
  }
  std::size_t next = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(find(all.words[next++ % all.words.size()]));
  }
}

void in_an_index(benchmark::State& state) {
  const Dictionary& all = dictionary();
  lexrow::Context context;
  const lexrow::Index index(context,
                            {{lexrow::Strings{all.bytes.data(), all.offsets, all.words.size()}}});
  look_up(state, [&](std::string_view word) { return index.equal_range(word).begin; });
}

void by_lower_bound(benchmark::State& state) {
  const std::vector<std::string_view>& sorted = dictionary().sorted;
  look_up(state, [&](std::string_view word) {
    return std::ranges::lower_bound(sorted, word) - sorted.begin();
  });
}

BENCHMARK(in_an_index)->Iterations(200'000);
BENCHMARK(by_lower_bound)->Iterations(200'000);

}  // namespace

BENCHMARK_MAIN();
