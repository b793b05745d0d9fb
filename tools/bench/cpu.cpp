// The CPU's figures that need C++: a 32-bit argsort beside IPS⁴o, and single look-ups.
//
//   bench_cpu PREFIX FOLDER [FILE...]
//
// The lines of each FILE are a further table. Every table is saved in FOLDER with its checked
// order, for peers outside C++.
#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include <ips4o.hpp>

#include <lexrow/index.hpp>
#include <lexrow/words.hpp>

#include "base/thread_pool.hpp"
#include "bench/harness.hpp"
#include "bench/word_workloads.hpp"

namespace lexrow::bench {
namespace {

using std::filesystem::path;
using Views = std::vector<std::string_view>;

constexpr double slow_peer_milliseconds = 500;

struct WordList {
  std::string bytes;
  std::vector<u32> offsets{0};
  u64 width = 0;  ///< Of every word, or 0 if they differ.

  void add(std::string_view word) { offsets.push_back(bytes.append(word).size()); }

  [[nodiscard]] Strings strings() const { return {bytes.data(), offsets, offsets.size() - 1}; }

  [[nodiscard]] Views views() const {
    Views words(offsets.size() - 1);
    for (u64 i = 0; i < words.size(); ++i) words[i] = {&bytes[offsets[i]], &bytes[offsets[i + 1]]};
    return words;
  }
};

WordList generate(const WordWorkload& workload) {
  WordList list{.bytes = std::string(workload.count * workload.width, 0), .width = workload.width};
  base::ThreadPool(0).for_ranges(workload.count, 4096, [&](u64 begin, u64 end, unsigned) {
    for (u64 i = begin; i < end; ++i) {
      workload.write(i, reinterpret_cast<u8*>(&list.bytes[i * list.width]));
    }
  });
  for (u64 i = 1; i <= workload.count; ++i) list.offsets.push_back(i * list.width);
  return list;
}

WordList read_lines(const path& name) {
  WordList list;
  std::ifstream file(name);
  for (std::string line; std::getline(file, line);) list.add(line);
  if (list.bytes.empty()) throw std::runtime_error("no text in " + name.string());
  return list;
}

/// Carries a word's first 8 bytes, so that most comparisons do not follow a pointer.
struct CachedWord {
  u64 chunk;
  u64 index;
};

void argsort_by_ips4o(const Views& words, std::vector<CachedWord>& items) {
  for (u64 i = 0; i < words.size(); ++i) {
    u64 chunk = 0;
    std::memcpy(&chunk, words[i].data(), std::min<u64>(words[i].size(), 8));
    items[i] = {__builtin_bswap64(chunk), i};
  }
  ips4o::sort(items.begin(), items.end(), [&words](const CachedWord& a, const CachedWord& b) {
    if (a.chunk != b.chunk) return a.chunk < b.chunk;
    const int sign = words[a.index].compare(words[b.index]);
    return sign != 0 ? sign < 0 : a.index < b.index;
  });
}

void save(const Views& words, std::span<const u32> order, const path& stem) {
  std::ofstream lines(stem.string() + ".lines");
  for (const std::string_view word : words) lines << word << '\n';
  std::ofstream(stem.string() + ".order", std::ios::binary)
      .write(reinterpret_cast<const char*>(order.data()), std::ssize(std::as_bytes(order)));
}

void measure_argsort(const WordList& list, const path& stem, Results& results) {
  const Views words = list.views();
  std::vector<CachedWord> expected(words.size());
  const Step peer = [&] { argsort_by_ips4o(words, expected); };
  const double first = once(peer);
  results["ips4o"] = first > slow_peer_milliseconds ? first : wall_median(peer);
  results["count"] = words.size();

  std::vector<u32> order;
  for (const unsigned threads : {1, 0}) {
    Context context({.backend = Backend::cpu, .threads = threads});
    order.assign(words.size(), 0);
    results[threads == 1 ? "one_thread" : "lexrow"] = wall_median([&] {
      if (list.width == 0) return argsort(context, list.strings(), order);
      argsort(context, Words{list.bytes.data(), words.size(), list.width}, order);
    });
    if (!std::ranges::equal(order, expected, {}, {}, &CachedWord::index)) {
      throw std::runtime_error("lexrow's order is not that of IPS4o");
    }
  }
  save(words, order, stem);
}

/// The time is for a thousand. The words are not sorted, so each query lies far from the last.
void measure_look_ups(Results& results) {
  constexpr u64 count = 5'400'000;
  constexpr u64 queries = 100'000;
  WordList list;
  std::mt19937_64 random(1);
  for (u64 i = 0; i < count; ++i) {
    std::string word(6 + random() % 12, 0);
    for (char& letter : word) letter = static_cast<char>('a' + random() % 26);
    list.add(word);
  }
  const Views words = list.views();
  Views sorted = words;
  ips4o::sort(sorted.begin(), sorted.end());
  Context context({.backend = Backend::cpu});
  const Index index(context, {{list.strings()}});

  const auto time = [&](const auto& find) {
    std::vector<u64> places(queries);
    const double milliseconds = wall_median([&] {
      for (u64 i = 0; i < queries; ++i) places[i] = find(words[i]);
    });
    for (u64 i = 0; i < queries; ++i) {
      if (sorted.at(places[i]) != words[i]) throw std::runtime_error("a wrong place");
    }
    return milliseconds * 1000 / queries;
  };
  results["lexrow"] = time([&](std::string_view word) { return index.equal_range(word).begin; });
  results["`std::lower_bound`"] = time([&](std::string_view word) {
    return std::ranges::lower_bound(sorted, word) - sorted.begin();
  });
}

void add_benchmarks(const path& folder, const std::vector<path>& files) {
  for (const WordWorkload& full : word_workloads) {
    const std::string name(full.name);
    if (name != "seed" && name != "letters" && name != "url") continue;
    const WordWorkload workload = name == "seed" ? full : full.resized(full.count / 20);
    add_benchmark("cpu_words/" + name, [=](Results& results) {
      measure_argsort(generate(workload), folder / name, results);
    });
  }
  for (const path& file : files) {
    add_benchmark("cpu_words/" + file.stem().string(), [=](Results& results) {
      measure_argsort(read_lines(file), folder / file.stem(), results);
    });
  }
  add_benchmark("look_ups/From C++", measure_look_ups);
}

}  // namespace
}  // namespace lexrow::bench

int main(int argc, char** argv) {
  if (argc < 3) {
    std::cerr << "usage: bench_cpu PREFIX FOLDER [FILE...]\n";
    return 2;
  }
  lexrow::bench::add_benchmarks(argv[2], {argv + 3, argv + argc});
  return lexrow::bench::run_benchmarks(argv[1]);
}
