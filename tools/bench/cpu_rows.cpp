// Times the CPU row sort on a matrix of raw values, for cpu_rows.py.
//
//   bench_cpu_rows FILE TYPE ROWS COLUMNS sort|argsort|median TOP INSTRUCTION_SET THREADS...
//
// For each thread count it prints the median milliseconds and writes the result to FILE.THREADS.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <lexrow/lexrow.hpp>

#include "jobs/number_keys.hpp"

namespace {

using lexrow::InstructionSet;
using lexrow::Type;

constexpr int timed_runs = 5;

template <class Prepare, class Call>
double median_milliseconds(const Prepare& prepare, const Call& call) {
  std::vector<double> times;
  for (int run = 0; run <= timed_runs; ++run) {
    prepare();
    const auto start = std::chrono::steady_clock::now();
    call();
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    if (run > 0) times.push_back(time.count());
  }
  std::ranges::sort(times);
  return times[timed_runs / 2];
}

void run(const std::vector<std::string>& arguments) {
  const std::map<std::string, Type> types{{"uint8", Type::uint8},     {"int16", Type::int16},
                                          {"float16", Type::float16}, {"float32", Type::float32},
                                          {"int64", Type::int64},     {"float64", Type::float64}};
  const std::map<std::string, InstructionSet> sets{{"automatic", InstructionSet::automatic},
                                                   {"portable", InstructionSet::portable},
                                                   {"avx2", InstructionSet::avx2},
                                                   {"avx512", InstructionSet::avx512}};
  const std::string& path = arguments.at(0);
  const Type type = types.at(arguments.at(1));
  const std::size_t rows = std::stoull(arguments.at(2));
  const std::size_t columns = std::stoull(arguments.at(3));
  const bool argsort = arguments.at(4) == "argsort";
  const bool median = arguments.at(4) == "median";
  const std::size_t top = median ? 1 : std::stoull(arguments.at(5));
  const std::size_t middle[] = {columns / 2};
  const InstructionSet set = sets.at(arguments.at(6));

  std::vector<char> input(std::filesystem::file_size(path));
  std::ifstream(path, std::ios::binary).read(input.data(), std::ssize(input));
  std::vector<char> result(rows * top * (argsort ? 8 : lexrow::jobs::size_of(type)));
  const lexrow::Matrix matrix{{input.data(), type}, rows, columns};
  const lexrow::Matrix sorted{{result.data(), type}, rows, top};
  const bool in_place = !argsort && top == columns;

  for (const std::string& threads : std::span(arguments).subspan(7)) {
    lexrow::Context context({.backend = lexrow::Backend::cpu,
                             .threads = static_cast<unsigned>(std::stoul(threads)),
                             .instruction_set = set});
    const auto restore = [&] {
      if (in_place) std::ranges::copy(input, result.begin());
    };
    const auto sort = [&] {
      if (median) return select_rows(context, matrix, middle, sorted);
      if (argsort) return argsort_rows(context, matrix, {result.data(), Type::int64}, {.top = top});
      sort_rows(context, in_place ? sorted : matrix, sorted, {.top = top});
    };
    std::ranges::fill(result, 0);
    std::cout << median_milliseconds(restore, sort) << '\n';
    std::ofstream(std::string(path).append(".").append(threads), std::ios::binary)
        .write(result.data(), std::ssize(result));
  }
}

}  // namespace

int main(int count, char** arguments) {
  try {
    run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::cerr << "bench_cpu_rows: " << error.what() << " (run it through cpu_rows.py)\n";
    return 2;
  }
}
