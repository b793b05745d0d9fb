// How the CPU back end shares rows among threads and keeps to a memory limit.
#include <cstddef>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/error.hpp>
#include <lexrow/rows.hpp>

#include "exec/context_state.hpp"
#include "rows/number_buffer.hpp"
#include "rows/numbers.hpp"
#include "rows/oracle.hpp"

namespace lexrow::test {
namespace {

void check_one_row(Context& context, const NumberType& type, Content content, std::size_t columns) {
  const std::vector<Bits> input = make_values(type, content, columns);
  const SortedRow expected = sort_by_value(type, input, {});
  const NumberBuffer values(Memory::host, type, input, 0);
  const NumberBuffer order(Memory::host, uint32, columns, 0);
  argsort_rows(context, {values.array(), 1, columns}, order.array());
  EXPECT_EQ(order.difference_from(expected.order), "") << type.name;
  sort_rows(context, {values.array(), 1, columns});
  EXPECT_EQ(values.difference_from(expected.values), "") << type.name;
}

TEST(CpuRows, ManyThreadsShareOneRow) {
  Context context({.backend = Backend::cpu, .threads = 16});
  for (const Content content : all_contents) check_one_row(context, float64, content, 280'001);
  for (const NumberType& type : {int8, float16, float32}) {
    check_one_row(context, type, Content::mixed, 140'000);
  }
}

TEST(CpuRows, ALongRowSortsInPlaceInLittleMemory) {
  Context context({.backend = Backend::cpu, .threads = 8, .memory_limit = 100'000});
  const std::vector<Bits> input = make_values(float32, Content::mixed, 300'000);
  const NumberBuffer values(Memory::host, float32, input, 0);
  sort_rows(context, {values.array(), 1, input.size()});
  EXPECT_EQ(values.difference_from(sort_by_value(float32, input, {}).values), "");
}

TEST(CpuRows, AJobPastTheMemoryLimitFailsAndLosesNothing) {
  Context context({.backend = Backend::cpu, .threads = 4, .memory_limit = 1000});
  const std::vector<Bits> input = make_values(float32, Content::mixed, 200'000);
  const NumberBuffer values(Memory::host, float32, input, 0);
  for (const std::size_t rows : {1, 2000}) {
    try {
      sort_rows(context, {values.array(), rows, input.size() / rows});
      ADD_FAILURE() << "no error";
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::out_of_memory);
    }
    EXPECT_EQ(values.difference_from(input), "");
  }
}

TEST(CpuRows, ASortInPlaceThatIsCancelledLosesNothing) {
  const std::vector<Bits> input = make_values(float32, Content::mixed, 300'000);
  const std::vector<Bits> expected = sort_by_value(float32, input, {}).values;
  Context context({.backend = Backend::cpu, .threads = 2});
  for (int round = 0; round < 20; ++round) {
    const NumberBuffer values(Memory::host, float32, input, 0);
    int checks_left = round;
    detail::ContextState::of(context).pool().check_between_tasks([&] {
      if (checks_left-- == 0) throw Error(ErrorCode::unavailable, "cancelled");
    });
    try {
      sort_rows(context,
                {values.array(), round % 2 == 0 ? 1U : 300U, round % 2 == 0 ? 300'000U : 1000U});
      EXPECT_GT(round, 0) << "not cancelled";
    } catch (const Error& error) {
      EXPECT_STREQ(error.what(), "cancelled");
    }
    checks_left = -1;
    sort_rows(context, {values.array(), 1, input.size()});
    EXPECT_EQ(values.difference_from(expected), "") << round;
  }
}

}  // namespace
}  // namespace lexrow::test
