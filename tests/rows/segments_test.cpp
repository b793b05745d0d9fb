#include <algorithm>
#include <cstddef>
#include <numeric>
#include <random>
#include <string>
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
using Lengths = std::vector<size_t>;

struct Case {
  NumberType type = float32;
  Lengths lengths{};
  Content content = Content::mixed;
  RowOptions options{};
  NumberType offset = uint32;
  NumberType index = uint32;
  size_t margin = 0;  ///< Values in front of the first segment, and as many behind the last.
  size_t shift = 0;   ///< Bytes by which every array is misaligned.
};

Lengths random_lengths(size_t count, size_t longest) {
  std::mt19937_64 random(count + longest);
  Lengths lengths(count);
  for (size_t& length : lengths) length = random() % 8 == 0 ? 0 : random() % (longest + 1);
  return lengths;
}

class SegmentRows : public BackendTest {
 protected:
  /// Makes every call. After a failure it checks no more cases.
  void check(const Case& c) {
    if (HasFailure()) return;
    SCOPED_TRACE(std::to_string(c.lengths.size()) + " segments of " + describe(c.type, c.options) +
                 ", margin " + std::to_string(c.margin) + ", shift " + std::to_string(c.shift));
    std::vector<Bits> starts{c.margin};
    for (const size_t length : c.lengths) starts.push_back(starts.back() + length);
    const std::vector<Bits> input = make_values(c.type, c.content, starts.back() + c.margin);

    const bool has_top = c.options.top != RowOptions{}.top;
    const size_t size = has_top ? c.lengths.size() * c.options.top : input.size();
    std::vector<Bits> in_place = input;
    std::vector<Bits> expected_values(size, has_top ? 0 : untouched);
    std::vector<Bits> values_in_order = expected_values;
    std::vector<Bits> expected_order(size, has_top ? ~Bits{0} : untouched);
    for (size_t s = 0; s < c.lengths.size(); ++s) {
      const SortedRow sorted =
          sort_by_value(c.type, std::span(input).subspan(starts[s], c.lengths[s]), c.options);
      const size_t kept = std::min(c.lengths[s], c.options.top);
      const size_t start = has_top ? s * c.options.top : starts[s];
      std::ranges::copy(sorted.values, in_place.data() + starts[s]);
      std::copy_n(sorted.values.data(), kept, expected_values.data() + start);
      std::copy_n(sorted.values_in_order.data(), kept, values_in_order.data() + start);
      std::copy_n(sorted.order.data(), kept, expected_order.data() + start);
    }

    const NumberBuffer values(memory(), c.type, input, c.shift);
    const NumberBuffer offsets(memory(), c.offset, starts, c.shift);
    const NumberBuffer order(memory(), c.index, size, c.shift);
    const Segments segments{values.array(), offsets.array(), c.lengths.size(), memory()};
    argsort_segments(context(), segments, order.array(), c.options);
    EXPECT_EQ(order.difference_from(expected_order), "") << "argsort";

    const NumberBuffer sorted(memory(), c.type, size, c.shift);
    sort_segments(context(), segments, sorted.array(), c.options);
    EXPECT_EQ(sorted.difference_from(expected_values), "") << "sort into another array";

    const NumberBuffer second_order(memory(), c.index, size, c.shift);
    argsort_segments(context(), segments, second_order.array(), sorted.array(), c.options);
    EXPECT_EQ(second_order.difference_from(expected_order), "") << "argsort with values";
    EXPECT_EQ(sorted.difference_from(values_in_order), "") << "values of an argsort";
    EXPECT_EQ(values.difference_from(input), "") << "the input changed";

    if (has_top) return;
    sort_segments(context(), segments, c.options);
    EXPECT_EQ(values.difference_from(in_place), "") << "sort in place";
    EXPECT_EQ(offsets.difference_from(starts), "") << "the offsets changed";
  }
};

TEST_P(SegmentRows, SortsAnExampleFromTypedPointers) {
  const GuardedBuffer<double> values(memory(), {9, 3, 1, 2, 7, 5, 0});
  const GuardedBuffer<int> offsets(memory(), {1, 4, 4, 6});
  sort_segments(context(), {values.data(), offsets.data(), 3, memory()});
  EXPECT_EQ(values.read(), (std::vector<double>{9, 1, 2, 3, 5, 7, 0}));
}

TEST_P(SegmentRows, EveryLengthTo300) {
  Lengths lengths(301);
  std::iota(lengths.begin(), lengths.end(), 0);
  std::ranges::shuffle(lengths, std::mt19937_64(lengths.size()));
  for (const NumberType& type : all_types) check({type, lengths});
}

TEST_P(SegmentRows, LengthsAroundEverySizeClass) {
  Lengths lengths;
  for (size_t power = 256; power < 8192; power *= 2) {
    for (size_t quarters = 5; quarters <= 8; ++quarters) {
      for (size_t i = 0; i < 3; ++i) lengths.push_back(power / 4 * quarters - 1 + i);
    }
  }
  lengths.insert(lengths.end(), {16'384, 16'385, 32'768, 32'769});
  for (const NumberType& type : one_type_of_each_size) check({type, lengths});
}

TEST_P(SegmentRows, EveryOrderAndContent) {
  const Lengths lengths = random_lengths(100, 70);
  for (const NumberType& type : one_type_of_each_size) {
    for (const RowOptions& options : all_orders) {
      for (const Content content : all_contents) check({type, lengths, content, options});
    }
  }
}

TEST_P(SegmentRows, EmptyAndVeryLongOnesMixed) {
  Lengths lengths = random_lengths(500, 40);
  lengths.front() = lengths.back() = 0;
  lengths[7] = 200'001;
  lengths[8] = 65'537;
  lengths[300] = 65'536;
  lengths[498] = 5000;
  check({.type = float32, .lengths = lengths, .margin = 11});
  check({.type = int64, .lengths = lengths, .content = Content::few, .options = all_orders[1]});
  check({.type = float16, .lengths = lengths, .options = all_orders[3], .index = int64});
  check({.type = uint8, .lengths = lengths, .offset = uint64, .margin = 1});
}

TEST_P(SegmentRows, ManyShortOnes) {
  check({float32, random_lengths(100'000, 5)});
  check({float64, random_lengths(10'000, 50)});
}

TEST_P(SegmentRows, EveryOffsetAndIndexTypeAtAnyAlignment) {
  Lengths lengths = random_lengths(40, 200);
  lengths.push_back(3000);
  for (const NumberType& offset : index_types) {
    for (const NumberType& index : index_types) {
      for (const size_t shift : {0, 1, 4}) {
        check({.type = float64,
               .lengths = lengths,
               .offset = offset,
               .index = index,
               .margin = 37,
               .shift = shift});
      }
    }
  }
}

TEST_P(SegmentRows, Top) {
  Lengths lengths = random_lengths(60, 1500);
  lengths.insert(lengths.end(), {1, 2, 8, 9, 0, 40, 9000, 0});
  for (const NumberType& type : one_type_of_each_size) {
    for (const size_t top : {1, 7, 60, 2000}) {
      RowOptions options = all_orders[(top + type.size) % 4];
      options.top = top;
      check({type, lengths, top == 7 ? Content::special : Content::mixed, options});
    }
  }
  check({.lengths = lengths, .options = {.top = 5}, .index = int64, .margin = 3, .shift = 1});
  check({.lengths = {300'000, 3, 220'000}, .content = Content::few, .options = {.top = 20}});
  check({.lengths = {40'000, 3}, .options = {.top = 30'000}});
}

TEST_P(SegmentRows, AllInOrderOrAllReversed) {
  for (const RowOptions& options : {all_orders[0], all_orders[1]}) {
    check({int32, random_lengths(50, 900), Content::rising, options});
  }
}

TEST_P(SegmentRows, NothingToSort) {
  check({.lengths = {}, .options = {.top = 2}});
  check({.lengths = {0, 0}, .options = {.top = 2}});
  check({.lengths = {3, 1}, .options = {.top = 0}});
  check({.lengths = {}});
  check({.lengths = {0, 0, 0}});
  check({.lengths = {0, 0, 0}, .margin = 4});
  check({.lengths = {1}});
}

INSTANTIATE_TEST_SUITE_P(All, SegmentRows, all_setups(), testing::PrintToStringParamName());

}  // namespace
}  // namespace lexrow::test
