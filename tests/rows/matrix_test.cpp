#include <algorithm>
#include <cstddef>
#include <limits>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/rows.hpp>

#include "rows/number_buffer.hpp"
#include "rows/numbers.hpp"
#include "rows/oracle.hpp"
#include "support/backends.hpp"

namespace lexrow::test {
namespace {

using std::size_t;

struct Case {
  NumberType type = float32;
  size_t rows = 0;
  size_t columns = 0;
  Content content = Content::mixed;
  RowOptions options{};
  NumberType index = uint32;
  size_t input_gap = 0;  ///< Values between one row and the next.
  size_t output_gap = 0;
  size_t shift = 0;          ///< Bytes by which every array is misaligned.
  std::vector<Bits> fill{};  ///< If given, row r holds only the r-th of these.

  [[nodiscard]] size_t kept() const { return std::min(options.top, columns); }
  [[nodiscard]] size_t input_stride() const { return columns + input_gap; }
  [[nodiscard]] size_t output_stride() const { return kept() + output_gap; }
  [[nodiscard]] size_t input_size() const { return rows * input_stride() - input_gap; }
  [[nodiscard]] size_t output_size() const { return rows * output_stride() - output_gap; }
};

/// The whole of each array after each call, the gaps between rows included.
struct Expected {
  std::vector<Bits> in_place, sorted, order, values_in_order;
};

std::vector<Bits> make_input(const Case& c) {
  std::vector<Bits> input = make_values(c.type, c.content, c.input_size());
  for (size_t row = 0; row < c.fill.size(); ++row) {
    std::fill_n(&input[row * c.input_stride()], c.columns, c.fill[row]);
  }
  return input;
}

Expected expected_of(const Case& c, std::span<const Bits> input) {
  const std::vector<Bits> blank(c.output_size(), untouched);
  Expected all{{input.begin(), input.end()}, blank, std::vector<Bits>(c.rows * c.kept()), blank};
  for (size_t row = 0; row < c.rows; ++row) {
    const size_t from = row * c.input_stride();
    const size_t to = row * c.output_stride();
    const SortedRow sorted = sort_by_value(c.type, input.subspan(from, c.columns), c.options);
    std::copy_n(sorted.values.data(), c.columns, all.in_place.data() + from);
    std::copy_n(sorted.values.data(), c.kept(), all.sorted.data() + to);
    std::copy_n(sorted.values_in_order.data(), c.kept(), all.values_in_order.data() + to);
    std::copy_n(sorted.order.data(), c.kept(), all.order.data() + row * c.kept());
  }
  return all;
}

class MatrixRows : public BackendTest {
 protected:
  /// Makes all four calls on one matrix. After a failure it checks no more cases.
  void check(const Case& c) {
    if (HasFailure()) return;
    SCOPED_TRACE(std::to_string(c.rows) + " x " + std::to_string(c.columns) + " " +
                 describe(c.type, c.options) + ", content " +
                 std::to_string(static_cast<int>(c.content)) + ", gaps " +
                 std::to_string(c.input_gap) + " and " + std::to_string(c.output_gap) + ", shift " +
                 std::to_string(c.shift));
    const std::vector<Bits> input = make_input(c);
    const Expected expected = expected_of(c, input);
    const NumberBuffer values(memory(), c.type, input, c.shift);
    const Matrix matrix{values.array(), c.rows, c.columns, c.input_stride(), memory()};

    const NumberBuffer output(memory(), c.type, c.output_size(), c.shift);
    const Matrix sorted{output.array(), c.rows, c.kept(), c.output_stride(), memory()};
    sort_rows(context(), matrix, sorted, c.options);
    EXPECT_EQ(output.difference_from(expected.sorted), "") << "sort into another matrix";

    const NumberBuffer order(memory(), c.index, c.rows * c.kept(), c.shift);
    argsort_rows(context(), matrix, order.array(), c.options);
    EXPECT_EQ(order.difference_from(expected.order), "") << "argsort";

    const NumberBuffer second_order(memory(), c.index, c.rows * c.kept(), c.shift);
    const NumberBuffer gathered(memory(), c.type, c.output_size(), c.shift);
    argsort_rows(context(), matrix, second_order.array(),
                 {gathered.array(), c.rows, c.kept(), c.output_stride(), memory()}, c.options);
    EXPECT_EQ(second_order.difference_from(expected.order), "") << "argsort with values";
    EXPECT_EQ(gathered.difference_from(expected.values_in_order), "") << "values of an argsort";
    EXPECT_EQ(values.difference_from(input), "") << "the input changed";

    if (c.kept() < c.columns) return;
    sort_rows(context(), matrix, c.options);
    EXPECT_EQ(values.difference_from(expected.in_place), "") << "sort in place";
  }

  /// Takes the orders and index types in turn.
  void check_in_next_order(Case c) {
    c.options.descending = all_orders[turn_ % 4].descending;
    c.options.nan_first = all_orders[turn_ % 4].nan_first;
    c.index = index_types[turn_ / 4 % 4];
    turn_ += turn_ % 7 == 0 ? 2 : 1;  // So that the turns do not fall in step with a loop.
    check(c);
  }

 private:
  size_t turn_ = 0;
};

/// Widths from several size classes of each back end.
constexpr std::array<size_t, 7> sample_widths{1, 7, 32, 100, 513, 2100, 9000};

/// Enough rows to fill a batch and start another where that is cheap.
size_t rows_for(size_t columns) { return std::clamp<size_t>(10'000 / columns, 2, 131); }

TEST_P(MatrixRows, SortsAnExampleFromTypedPointers) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const GuardedBuffer<float> values(memory(), {3, -1, 2, 2, infinity, 0.5, -infinity, 0.5});
  const GuardedBuffer<int> order(memory(), 8);
  const Matrix matrix{.values = values.data(), .rows = 2, .columns = 4, .memory = memory()};
  argsort_rows(context(), matrix, order.data(), {.descending = true});
  EXPECT_EQ(order.read(), (std::vector{0, 2, 3, 1, 0, 1, 3, 2}));
  sort_rows(context(), matrix, matrix);
  EXPECT_EQ(values.read(), (std::vector<float>{-1, 2, 2, 3, -infinity, 0.5, 0.5, infinity}));
}

TEST_P(MatrixRows, EveryWidthTo300) {
  for (size_t columns = 1; columns <= 300; ++columns) {
    for (const NumberType& type : one_type_of_each_size) {
      check_in_next_order({type, columns <= 64 ? 67U : 19U, columns});
    }
  }
}

TEST_P(MatrixRows, WidthsAroundEverySizeClass) {
  for (size_t power = 256; power < 65536; power *= 2) {
    for (size_t quarters = 5; quarters <= 8; ++quarters) {
      const size_t boundary = power / 4 * quarters;
      for (const size_t columns : {boundary - 1, boundary, boundary + 1}) {
        for (const NumberType& type : one_type_of_each_size) {
          const size_t rows = columns < 2000 ? 17 : columns < 20'000 ? 2 : 1;
          check_in_next_order({type, rows, columns});
        }
      }
    }
  }
}

TEST_P(MatrixRows, VeryLongRows) {
  check({float32, 1, 1'000'000});
  check({float64, 1, 524'289, Content::mixed, {.descending = true}, int64});
  check({int32, 3, 131'073, Content::few, {.descending = true}});
  check({uint64, 2, 200'000, Content::clusters});
  check({bfloat16, 2, 262'144, Content::random, {.nan_first = true}});
  check({uint8, 2, 300'000, Content::random, {.descending = true}});
  check({.rows = 2, .columns = 150'000, .options = {.top = 70'000}, .input_gap = 3});
}

TEST_P(MatrixRows, ManyRows) {
  check({float32, 100'003, 3});
  check({int16, 70'001, 8});
  check({float32, 20'001, 16});
  check({float32, 3001, 100});
  check({float64, 1001, 200});
  check({float32, 301, 1024});
}

TEST_P(MatrixRows, EveryTypeInEveryOrder) {
  for (const NumberType& type : all_types) {
    for (const RowOptions& options : all_orders) {
      for (const Content content : {Content::mixed, Content::special}) {
        check({type, 35, 23, content, options});
        check({type, 1, 1500, content, options});
        check({type, 1, type.size <= 2 ? 2500U : 4100U, content, options});
      }
    }
  }
}

TEST_P(MatrixRows, TiesAndPatterns) {
  for (const NumberType& type : {uint8, bfloat16, float32, int32, float64, uint64}) {
    for (const Content content : all_contents) {
      for (const size_t columns : {13, 200, 1100, 20'000}) {
        check_in_next_order({type, columns < 2000 ? 17U : 1U, columns, content});
      }
    }
  }
}

// One of the special values has the largest key, which is also what rows are padded with.
TEST_P(MatrixRows, RowsOfOneValue) {
  for (const NumberType& type : all_types) {
    const std::vector<Bits> fill = special_values(type);
    for (const RowOptions& options : all_orders) {
      for (const size_t columns : {5, 100, 1025}) {
        check({.type = type,
               .rows = fill.size(),
               .columns = columns,
               .options = options,
               .fill = fill});
      }
    }
  }
  for (const NumberType& type : {uint8, uint16, uint32, uint64}) {
    for (const size_t columns : {5000, 70'001}) {
      check({.type = type, .rows = 2, .columns = columns, .fill = {type.ones(), 0}});
    }
  }
}

TEST_P(MatrixRows, Top) {
  for (const NumberType& type : one_type_of_each_size) {
    for (const size_t columns : sample_widths) {
      for (const size_t top :
           {size_t{0}, size_t{1}, size_t{10}, columns / 2, columns - 1, columns + 1}) {
        check_in_next_order({type, rows_for(columns), columns, Content::mixed, {.top = top}});
      }
    }
    for (const Content content : all_contents) {
      check_in_next_order({type, 2, 5000, content, {.top = 37}});
    }
    check_in_next_order({type, 1, 70'000, Content::mixed, {.top = 5}});
  }
}

TEST_P(MatrixRows, TopOfEveryContentByEveryMethod) {
  const std::pair<size_t, size_t> columns_and_tops[] = {
      {50, 2}, {256, 8}, {501, 30}, {1024, 64}, {1500, 1}, {3001, 350}, {40'000, 1000}};
  for (const NumberType& type : one_type_of_each_size) {
    for (const Content content : all_contents) {
      for (const auto& [columns, top] : columns_and_tops) {
        check_in_next_order({type, columns < 2000 ? 5U : 1U, columns, content, {.top = top}});
      }
    }
  }
}

// Threads and blocks share these rows, so ties have to go to the earliest of their stretches.
TEST_P(MatrixRows, TopOfVeryLongRows) {
  check(
      {float32, 1, 600'001, Content::special, {.descending = true, .nan_first = true, .top = 700}});
  check({int8, 2, 300'000, Content::random, {.top = 3000}});
  check({float64, 1, 300'000, Content::rising, {.descending = true, .top = 10}, int64});
}

TEST_P(MatrixRows, TopOfRowsOfOneValue) {
  for (const NumberType& type : {uint8, bfloat16, float32, int64}) {
    const std::vector<Bits> fill = special_values(type);
    for (RowOptions options : all_orders) {
      options.top = 9;
      for (const size_t columns : {300, 2500}) {
        check({.type = type,
               .rows = fill.size(),
               .columns = columns,
               .options = options,
               .fill = fill});
      }
    }
  }
}

// All rows but the last pair of the last are in order, so the check for order must reach the end.
TEST_P(MatrixRows, ArgsortOfRowsThatAreNearlyInOrder) {
  constexpr size_t columns = 150'000;
  std::vector<int> input(2 * columns);
  std::iota(input.begin(), input.end(), 0);
  std::swap(input.back(), input.end()[-2]);
  std::vector<int> expected = input;
  for (int& column : expected) column %= columns;
  const GuardedBuffer<int> values(memory(), input);
  const GuardedBuffer<int> order(memory(), input.size());
  argsort_rows(context(), {values.data(), 2, columns, 0, memory()}, order.data());
  EXPECT_TRUE(order.read() == expected);
}

TEST_P(MatrixRows, StridesLeaveTheGapsAlone) {
  for (const NumberType& type : one_type_of_each_size) {
    for (const size_t columns : sample_widths) {
      Case c{.type = type, .rows = rows_for(columns), .columns = columns, .input_gap = 1};
      check_in_next_order(c);
      c.input_gap = 0;
      c.output_gap = 5;
      check_in_next_order(c);
      c.input_gap = 32;
      c.options.top = columns / 2 + 1;
      check_in_next_order(c);
    }
  }
}

TEST_P(MatrixRows, MisalignedPointers) {
  for (const NumberType& type : one_type_of_each_size) {
    for (const size_t columns : sample_widths) {
      for (const size_t shift : {size_t{3}, type.size, size_t{8}}) {
        check_in_next_order({.type = type,
                             .rows = rows_for(columns),
                             .columns = columns,
                             .input_gap = shift % 2,
                             .shift = shift});
      }
    }
  }
  check({.type = float64, .rows = 2, .columns = 70'000, .shift = 1});
}

TEST_P(MatrixRows, InputRowsMayOverlap) {
  const GuardedBuffer<int> values(memory(), {5, 1, 4, 2, 3});
  const GuardedBuffer<int> sorted(memory(), 9);
  sort_rows(context(), {values.data(), 3, 3, 1, memory()}, {sorted.data(), 3, 3, 0, memory()});
  EXPECT_EQ(sorted.read(), (std::vector{1, 4, 5, 1, 2, 4, 2, 3, 4}));
}

TEST_P(MatrixRows, EmptyShapes) {
  check({float32, 0, 0});
  check({float32, 0, 5});
  check({float64, 5, 0});
}

INSTANTIATE_TEST_SUITE_P(All, MatrixRows, all_setups(), testing::PrintToStringParamName());

}  // namespace
}  // namespace lexrow::test
