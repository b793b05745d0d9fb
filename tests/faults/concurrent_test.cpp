#include <latch>
#include <thread>
#include <vector>

#include <gtest/gtest.h>

#include "faults/calls.hpp"
#include "support/backends.hpp"

namespace lexrow::test {
namespace {

using Concurrent = BackendTest;

/// Threads make the same kinds of call at the same time, each on its own context and arrays. Their
/// sizes differ, so that a buffer that two of them shared would show.
TEST_P(Concurrent, ContextsAreIndependent) {
  constexpr u64 threads = 4;
  constexpr u64 size = 25'000;
  std::vector<std::vector<Call>> calls(threads);
  for (u64 thread = 0; thread < threads; ++thread) {
    const u64 own_size = size >> thread;
    for (const NamedCall& sort : sorts()) calls[thread].push_back(sort.make(memory(), own_size));
    calls[thread].push_back(count_kmers(own_size));
  }

  std::latch ready(threads);
  std::vector<std::jthread> running;
  running.reserve(threads);
  for (std::vector<Call>& own : calls) {
    running.emplace_back([&] {
      ready.arrive_and_wait();
      for (int round = 0; round < 2; ++round) {
        Context context(GetParam().options);
        for (Call& call : own) {
          call.restore();
          call.run(context);
          EXPECT_TRUE(call.is_right()) << "call " << &call - own.data();
        }
      }
    });
  }
}

INSTANTIATE_TEST_SUITE_P(All, Concurrent, all_setups(), testing::PrintToStringParamName());

}  // namespace
}  // namespace lexrow::test
