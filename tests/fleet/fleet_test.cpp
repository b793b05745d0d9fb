// The planning for several GPUs of bounded memory, with CPU engines in their place.

// Clang 19 warns about a call inside the std::stable_sort of libstdc++ 12.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include "exec/fleet/fleet.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "cpu/engine.hpp"
#include "jobs/footprint.hpp"
#include "jobs/gather_job.hpp"

namespace lexrow::exec {
namespace {

struct Load {
  u64 jobs = 0;
  u64 items = 0;
};

/// Fails the test when it gets more than a GPU with this much room could take.
class BoundedEngine final : public jobs::Engine {
 public:
  BoundedEngine(u64 room, Load& load) : room_(room), load_(load) {}

  // A GPU streams the blocks of a job, so only each row has to fit.
  void run(jobs::Job& job) override {
    const auto rows = jobs::plan_blocks(job, 0);
    const u64 footprint = std::ranges::max(rows, {}, &jobs::RowBlock::footprint).footprint;
    EXPECT_LE(footprint + jobs::fixed_footprint, room_ + sizeof(u64));
    const auto* words = job.as<jobs::WordJob>();
    ++load_.jobs;
    load_.items += words ? words->table.count : job.as<jobs::RowJob>()->values();
    cpu_->run(job);
  }

  u64 room(u64 wanted) override { return std::min(wanted, room_); }
  base::Scratch& scratch() override { return cpu_->scratch(); }

 private:
  u64 room_;
  Load& load_;
  base::ThreadPool pool_{1};
  std::unique_ptr<jobs::Engine> cpu_ = cpu::make_engine({}, pool_);
};

template <class Operation>
void run(Fleet& fleet, const Operation& operation) {
  jobs::JobOf job(operation);
  fleet.run(job);
}

template <class T>
std::vector<u64> stable_order(std::span<const T> items, bool descending) {
  std::vector<u64> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(
      order, [&](u64 a, u64 b) { return descending ? items[b] < items[a] : items[a] < items[b]; });
  return order;
}

class FleetTest : public testing::Test {
 protected:
  static constexpr u64 small_room = 200'000;
  static constexpr u64 ample_room = 1 << 30;

  Fleet make_fleet(u64 engines, u64 room) {
    loads.assign(engines, {});
    std::vector<std::unique_ptr<jobs::Engine>> list;
    list.reserve(engines);
    for (Load& load : loads) list.push_back(std::make_unique<BoundedEngine>(room, load));
    return {std::move(list), pool_};
  }

  void check_strings(Fleet& fleet, const std::vector<std::string>& strings, bool descending) {
    std::string bytes;
    std::vector<u64> offsets{0};
    for (const std::string& text : strings) offsets.push_back((bytes += text).size());
    std::vector<u64> order(strings.size());
    jobs::WordResult result;
    run(fleet, jobs::WordJob{.table = {.layout = jobs::Table::Layout::strings,
                                       .bytes = reinterpret_cast<const u8*>(bytes.data()),
                                       .count = strings.size(),
                                       .offsets = jobs::indices_at(offsets.data()),
                                       .range = {0, bytes.size(), bytes.size()}},
                             .descending = descending,
                             .order = jobs::indices_at(order.data()),
                             .result = &result});
    EXPECT_TRUE(order == stable_order<std::string>(strings, descending));
  }

  std::vector<std::string> random_strings(u64 count, u64 distinct) {
    std::vector<std::string> strings(count);
    for (std::string& text : strings) text = std::to_string(random_() % distinct);
    strings.back().clear();  // Or equal strings would be in order already.
    return strings;
  }

  std::vector<int> random_values(u64 count, u64 distinct) {
    std::vector<int> values(count);
    for (int& value : values) value = static_cast<int>(random_() % distinct) - 2;
    return values;
  }

  std::vector<Load> loads;

 private:
  std::mt19937_64 random_{6};
  base::ThreadPool pool_{3};
};

TEST_F(FleetTest, ATableThatFitsOneEngineIsNotCut) {
  Fleet fleet = make_fleet(1, ample_room);
  check_strings(fleet, random_strings(100'000, 5000), false);
  EXPECT_EQ(loads[0].jobs, 1);
}

TEST_F(FleetTest, WordsSpreadEvenlyHoweverSkewed) {
  for (const u64 distinct : {1, 2, 1'000'000}) {
    Fleet fleet = make_fleet(4, ample_room);
    check_strings(fleet, random_strings(200'000, distinct), distinct == 2);
    for (const Load& load : loads) {
      EXPECT_EQ(load.jobs, 1);
      EXPECT_NEAR(load.items, 50'000, 7500);
    }
  }
}

TEST_F(FleetTest, WordsLargerThanTheRoomGoInParts) {
  for (const u64 distinct : {1, 10, 1'000'000}) {
    for (const bool descending : {false, true}) {
      Fleet fleet = make_fleet(2, small_room);
      std::vector<std::string> strings = random_strings(50'000, distinct);
      strings[7] = strings[9] = std::string(2 * small_room, '0');
      check_strings(fleet, strings, descending);
      EXPECT_GT(loads[0].jobs + loads[1].jobs, 10);
    }
  }
}

TEST_F(FleetTest, RowsSpreadByBlocks) {
  constexpr u64 rows = 30'000;
  constexpr u64 columns = 50;
  std::vector<int> values = random_values(rows * columns, 1000);
  std::vector<int> expected = values;
  for (auto row = expected.begin(); row != expected.end(); row += columns)
    std::sort(row, row + columns);

  u8* bytes = reinterpret_cast<u8*>(values.data());
  Fleet fleet = make_fleet(3, ample_room);
  run(fleet, jobs::RowJob{.type = Type::int32,
                          .rows = rows,
                          .columns = columns,
                          .kept = columns,
                          .input = bytes,
                          .input_stride = columns,
                          .output = bytes,
                          .output_stride = columns});
  EXPECT_TRUE(values == expected);
  for (const Load& load : loads) EXPECT_EQ(load.items, rows * columns / 3);
}

TEST_F(FleetTest, ASegmentLargerThanTheRoomGoesByKeyRange) {
  std::vector<u64> offsets{3, 3, 10, 100'010, 100'500, 160'000, 160'001};
  for (const u64 distinct : {1, 5, 1'000'000}) {
    std::vector<int> values = random_values(offsets.back(), distinct);
    std::vector<int> expected_values = values;
    std::vector<u64> expected_order(offsets.front());
    for (u64 s = 0; s + 1 < offsets.size(); ++s) {
      const std::span segment(expected_values.data() + offsets[s], offsets[s + 1] - offsets[s]);
      std::ranges::copy(stable_order<int>(segment, true), std::back_inserter(expected_order));
      std::ranges::sort(segment, std::greater{});
    }

    Fleet fleet = make_fleet(2, small_room);
    std::vector<u64> order(values.size());
    u8* bytes = reinterpret_cast<u8*>(values.data());
    jobs::RowJob job{.type = Type::int32,
                     .descending = true,
                     .rows = offsets.size() - 1,
                     .columns = 100'000,
                     .kept = 100'000,
                     .input = bytes,
                     .order = jobs::indices_at(order.data()),
                     .offsets = jobs::indices_at(offsets.data()),
                     .range = {offsets.front(), offsets.back(), 100'000}};
    run(fleet, job);
    EXPECT_TRUE(order == expected_order);
    job.order = {};
    job.output = bytes;
    run(fleet, job);
    EXPECT_TRUE(values == expected_values);
  }
}

TEST_F(FleetTest, AJobThatNeitherFitsNorSplitsRunsOnTheHost) {
  std::vector<int> values = random_values(100'000, 1000);
  std::vector<u64> order = stable_order<int>(values, false);
  std::vector<int> gathered(values.size());
  u64 size = 0;
  Fleet fleet = make_fleet(2, small_room);
  run(fleet, jobs::GatherJob{.table = {.bytes = reinterpret_cast<const u8*>(values.data()),
                                       .count = values.size(),
                                       .width = sizeof(int),
                                       .stride = sizeof(int)},
                             .positions = jobs::indices_at(order.data()),
                             .count = order.size(),
                             .gathered = reinterpret_cast<u8*>(gathered.data()),
                             .capacity = gathered.size() * sizeof(int),
                             .size = &size});
  std::ranges::sort(values);
  EXPECT_TRUE(gathered == values);
  EXPECT_EQ(loads[0].jobs + loads[1].jobs, 0);
}

TEST_F(FleetTest, NextToNoRoomIsAnError) {
  Fleet fleet = make_fleet(1, 20'000);
  EXPECT_THROW(check_strings(fleet, random_strings(10'000, 10), false), Error);
  check_strings(fleet, random_strings(10, 10), false);
}

}  // namespace
}  // namespace lexrow::exec
