// `select_rows`, and the memory that selections take.
#include <cstddef>
#include <numeric>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/rows.hpp>

#include "rows/number_buffer.hpp"
#include "rows/oracle.hpp"
#include "support/backends.hpp"

namespace lexrow::test {
namespace {

using std::size_t;
using Ranks = std::vector<size_t>;

struct Case {
  NumberType type;
  size_t rows;
  size_t columns;
  Content content = Content::mixed;
  RowOptions options{};
};

class SelectRows : public BackendTest {
 protected:
  /// Rows have a gap after them, in the input and in the result.
  static void check(Context& context, const Case& c, const std::vector<Ranks>& selections) {
    const size_t stride = c.columns + 1;
    const std::vector<Bits> input = make_values(c.type, c.content, c.rows * stride);
    const NumberBuffer values(memory(), c.type, input, 0);
    std::vector<SortedRow> sorted(c.rows);
    for (size_t row = 0; row < c.rows; ++row) {
      sorted[row] =
          sort_by_value(c.type, std::span(input).subspan(row * stride, c.columns), c.options);
    }

    for (const Ranks& ranks : selections) {
      std::vector<Bits> expected;
      for (const SortedRow& row : sorted) {
        for (const size_t rank : ranks) expected.push_back(row.values[rank]);
        expected.push_back(untouched);
      }
      const NumberBuffer selected(memory(), c.type, expected.size(), 0);
      select_rows(context, {values.array(), c.rows, c.columns, stride, memory()}, ranks,
                  {selected.array(), c.rows, ranks.size(), ranks.size() + 1, memory()}, c.options);
      EXPECT_EQ(selected.difference_from(expected), "")
          << ranks.size() << " ranks of " << c.columns << " " << describe(c.type, c.options)
          << ", content " << static_cast<int>(c.content);
    }
    EXPECT_EQ(values.difference_from(input), "") << "the input changed";
  }

  /// The median of an odd and of an even count, the ends, and quantiles in no order.
  static std::vector<Ranks> usual_ranks(size_t columns) {
    const size_t last = columns - 1;
    return {{last / 2},
            {last / 2, columns / 2},
            {0},
            {last, last / 3},
            {last / 4 * 3, 0, last / 4, 0, last}};
  }

  static Context limited_to(size_t bytes) {
    ContextOptions options = GetParam().options;
    options.memory_limit = bytes;
    return Context(options);
  }
};

TEST_P(SelectRows, EveryTypeInEveryOrder) {
  for (const NumberType& type : all_types) {
    for (const RowOptions& options : all_orders) {
      for (const size_t columns : {1, 20, 700}) {
        check(context(), {type, 19, columns, Content::special, options}, usual_ranks(columns));
      }
    }
  }
}

TEST_P(SelectRows, LongRowsOfEveryContent) {
  size_t turn = 0;
  for (const Content content : all_contents) {
    const NumberType& type = one_type_of_each_size[turn % 4];
    check(context(), {type, 8, 17'001, content, all_orders[turn++ / 2 % 4]}, usual_ranks(17'001));
  }
  check(context(), {float32, 1, 300'000}, usual_ranks(300'000));
}

TEST_P(SelectRows, NoRanksOrMoreRanksThanColumns) {
  Ranks many(600);
  for (size_t i = 0; i < many.size(); ++i) many[i] = i * 7 % 300;
  check(context(), {float32, 5, 300}, {{}, many, {many.begin(), many.begin() + 300}});
}

TEST_P(SelectRows, TheScratchOfTopFollowsKAndNotTheRow) {
  constexpr size_t columns = 2'000'000;
  std::vector<int> input(columns);
  for (size_t i = 0; i < columns; ++i) input[i] = i * 7 % columns;
  const GuardedBuffer<int> values(memory(), input);
  Context context = limited_to(2 << 20);
  for (const size_t top : {10, 9000}) {
    const GuardedBuffer<int> order(memory(), top);
    argsort_rows(context, {values.data(), 1, columns, 0, memory()}, order.data(), {.top = top});
    std::vector<int> found = order.read();
    for (int& column : found) column = input.at(column);
    std::vector<int> expected(top);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_EQ(found, expected);
  }
}

INSTANTIATE_TEST_SUITE_P(All, SelectRows, all_setups(), testing::PrintToStringParamName());

using SelectDeviceRows = SelectRows;

// Without scratch the ranks take several rounds of narrowing.
TEST_P(SelectDeviceRows, RanksNeedNoScratch) {
  Context context = limited_to(1 << 10);
  for (const Content content : all_contents) {
    check(context, {content == Content::few ? float64 : float32, 1, 1'000'000, content},
          usual_ranks(1'000'000));
  }
}

INSTANTIATE_TEST_SUITE_P(All, SelectDeviceRows, setups_in(Memory::device),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace lexrow::test
