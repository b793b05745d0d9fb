#include "base/thread_pool.hpp"

#include <atomic>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include <gtest/gtest.h>

namespace lexrow::base {
namespace {

u64 sum_below(ThreadPool& pool, u64 count) {
  std::atomic<u64> sum = 0;
  pool.for_each(count, [&](u64 index, unsigned) { sum += index; });
  return sum;
}

TEST(ThreadPool, RangesCoverEveryIndexOnce) {
  ThreadPool pool(4);
  for (const u64 count : {0, 1, 7, 1000}) {
    std::vector<int> visits(count);
    pool.for_ranges(count, 7, [&](u64 begin, u64 end, unsigned thread) {
      EXPECT_LT(thread, 4);
      for (u64 i = begin; i < end; ++i) ++visits[i];
    });
    EXPECT_EQ(visits, std::vector<int>(count, 1));
  }
}

TEST(ThreadPool, PassesOnAnExceptionAndStaysUsable) {
  ThreadPool pool(3);
  const auto fail_once = [](u64 index, unsigned) {
    if (index == 50) throw std::length_error("task failed");
  };
  EXPECT_THROW(pool.for_each(100, fail_once), std::length_error);
  EXPECT_EQ(sum_below(pool, 100), 4950);
}

TEST(ThreadPool, SomeWorkersCoverEveryIndexAndStopWhenOneThrows) {
  ThreadPool pool(4);
  std::vector<int> visits(1000);
  pool.for_each_among(2, visits.size(), [&](u64 index, unsigned worker) {
    EXPECT_LT(worker, 2);
    ++visits[index];
  });
  EXPECT_EQ(visits, std::vector<int>(visits.size(), 1));

  // The loop is far too long to end unless the other workers stop.
  const auto fail_once = [](u64 index, unsigned) {
    if (index == 50) throw std::length_error("task failed");
  };
  EXPECT_THROW(pool.for_each_among(3, u64{1} << 60, fail_once), std::length_error);
}

TEST(ThreadPool, WorksInTheChildOfAFork) {
  ThreadPool pool(3);
  ASSERT_EQ(sum_below(pool, 100), 4950);
  EXPECT_EXIT(std::_Exit(sum_below(pool, 100) == 4950 ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace lexrow::base
