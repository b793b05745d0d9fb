// Times a 32-bit argsort on the CPU, beside IPS⁴o and Boost.
//
//   bench_cpu_words [--benchmark_...] [WORD_LIST [FOLDER]]
//
// The lines of WORD_LIST, shuffled, are the workload `list`. Each table that is timed is also saved
// in FOLDER, a word to a line, for peers outside C++.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include <lexrow/lexrow.hpp>

#include "base/thread_pool.hpp"
#include "bench/cpu_words/peers.hpp"
#include "bench/word_workloads.hpp"

namespace lexrow::bench {
namespace {

struct WordList {
  std::vector<u8> bytes;
  u64 width = 0;             ///< 0 for lines.
  std::vector<u32> offsets;  ///< Of lines.
  std::vector<std::string_view> words;
};

struct Workload {
  std::string name;
  std::function<WordList()> make;
};

std::string_view view(const WordList& table, u64 begin, u64 size) {
  return {reinterpret_cast<const char*>(&table.bytes[begin]), size};
}

WordList generate(const WordWorkload& workload) {
  WordList table{.bytes = std::vector<u8>(workload.count * workload.width),
                 .width = workload.width};
  base::ThreadPool(0).for_ranges(workload.count, 4096, [&](u64 begin, u64 end, unsigned) {
    for (u64 i = begin; i < end; ++i) workload.write(i, &table.bytes[i * table.width]);
  });
  for (u64 i = 0; i < workload.count; ++i) {
    table.words.push_back(view(table, i * table.width, table.width));
  }
  return table;
}

WordList read_shuffled(const std::string& path) {
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.push_back(line + '\n');
  if (lines.empty()) throw std::runtime_error("cannot read words from " + path);
  std::ranges::shuffle(lines, std::mt19937_64(1));
  WordList table{.offsets = {0}};
  for (const std::string& line : lines) {
    table.bytes.insert(table.bytes.end(), line.begin(), line.end());
    table.offsets.push_back(table.bytes.size());
  }
  for (u64 i = 0; i < lines.size(); ++i) {
    table.words.push_back(view(table, table.offsets[i], lines[i].size() - 1));
  }
  return table;
}

/// Holds one table at a time.
class Tables {
 public:
  explicit Tables(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const WordList& get(const Workload& workload) {
    if (name_ == workload.name) return table_;
    name_ = workload.name;
    table_ = workload.make();
    if (!folder_.empty()) {
      std::ofstream file(folder_ / name_);
      for (const std::string_view word : table_.words) file << word << '\n';
    }
    return table_;
  }

 private:
  std::filesystem::path folder_;
  std::string name_;
  WordList table_;
};

template <class IndexAt>
void check_stable(benchmark::State& state, const WordList& table, const IndexAt& index_at) {
  for (u64 i = 1; i < table.words.size(); ++i) {
    const u64 a = index_at(i - 1);
    const u64 b = index_at(i);
    if (std::pair(table.words.at(a), a) >= std::pair(table.words.at(b), b)) {
      return state.SkipWithError("wrong order");
    }
  }
}

void time_lexrow(benchmark::State& state, const WordList& table, unsigned threads) {
  Context context({.backend = Backend::cpu, .threads = threads});
  std::vector<u32> order(table.words.size());
  const auto call = [&] {
    if (table.width > 0) {
      argsort(context, Words{table.bytes.data(), order.size(), table.width}, order);
    } else {
      argsort(context, Strings{table.bytes.data(), table.offsets, order.size(), Memory::host, 1},
              order);
    }
  };
  call();
  while (state.KeepRunning()) call();
  state.counters["scratch/word"] = double(context.last_call().scratch_bytes) / order.size();
  check_stable(state, table, [&](u64 i) { return order[i]; });
}

/// Reads each cache line of the table once, in order: the floor that memory sets.
void time_reading(benchmark::State& state, const WordList& table, unsigned threads) {
  base::ThreadPool pool(threads);
  while (state.KeepRunning()) {
    pool.for_ranges(table.bytes.size(), 1 << 20, [&](u64 begin, u64 end, unsigned) {
      u64 sum = 0;
      for (u64 i = begin; i < end; i += 64) sum += table.bytes[i];
      benchmark::DoNotOptimize(sum);
    });
  }
}

void time_ips4o(benchmark::State& state, const WordList& table) {
  std::vector<CachedWord> items(table.words.size());
  while (state.KeepRunning()) ips4o_argsort(table.words, items);
  check_stable(state, table, [&](u64 i) { return items[i].index; });
}

void time_boost(benchmark::State& state, const WordList& table) {
  std::vector<std::string_view> words = table.words;
  while (state.KeepRunning()) {
    state.PauseTiming();
    words = table.words;
    state.ResumeTiming();
    boost_string_sort(words);
  }
  if (!std::ranges::is_sorted(words)) state.SkipWithError("wrong order");
}

void register_sorters(const Workload& workload, Tables& tables) {
  const auto add = [&](const std::string& sorter, auto time, auto... arguments) {
    benchmark::RegisterBenchmark(
        (workload.name + '/' + sorter).c_str(),
        [=, &tables](benchmark::State& state) { time(state, tables.get(workload), arguments...); })
        ->Unit(benchmark::kMillisecond)
        ->UseRealTime();
  };
  add("lexrow", time_lexrow, 1);
  add("lexrow_threads", time_lexrow, 0);
  add("read", time_reading, 1);
  add("read_threads", time_reading, 0);
  add("ips4o", time_ips4o);
  add("boost", time_boost);
}

}  // namespace
}  // namespace lexrow::bench

int main(int argc, char** argv) {
  using namespace lexrow::bench;
  benchmark::Initialize(&argc, argv);
  Tables tables(argc > 2 ? argv[2] : "");
  for (const WordWorkload& full : word_workloads) {
    const WordWorkload workload = full.name == "seed" ? full : full.resized(full.count / 20);
    register_sorters({std::string(full.name), [=] { return generate(workload); }}, tables);
  }
  if (argc > 1) register_sorters({"list", [=] { return read_shuffled(argv[1]); }}, tables);
  benchmark::RunSpecifiedBenchmarks();
}
