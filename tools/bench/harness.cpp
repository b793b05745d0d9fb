#include "bench/harness.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <iomanip>
#include <iostream>
#include <utility>
#include <vector>

namespace lexrow::bench {
namespace {

std::vector<std::pair<std::string, std::function<void(Results&)>>> benchmarks;

void print(const Results& results) {
  const char* separator = "";
  std::cout << R"("figures": {)";
  for (const auto& [name, value] : results) {
    std::cout << std::exchange(separator, ", ") << std::quoted(name) << ": " << value;
  }
  std::cout << '}';
}

}  // namespace

void add_benchmark(const std::string& name, const std::function<void(Results&)>& body) {
  benchmarks.emplace_back(name, body);
}

int run_benchmarks(const std::string& prefix) {
  int status = 0;
  for (const auto& [name, body] : benchmarks) {
    if (!name.starts_with(prefix)) continue;
    std::cout << R"({"job": )" << std::quoted(name) << ", ";
    try {
      Results results;
      body(results);
      print(results);
    } catch (const std::exception& error) {
      std::cout << R"("error": )" << std::quoted(error.what());
      status = 1;
    }
    std::cout << "}\n" << std::flush;
  }
  return status;
}

double once(const Step& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double wall_median(const Step& run) {
  run();
  std::vector<double> times;
  for (double total = 0; times.size() < 5 || (total < 20 && times.size() < 200);
       total += times.back()) {
    times.push_back(once(run));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace lexrow::bench
