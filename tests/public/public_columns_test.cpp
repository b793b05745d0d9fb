// The public names for columns, gathers, ranges of strings and device scratch.
#include <cmath>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/columns.hpp>
#include <lexrow/lexrow.hpp>

namespace {

using Ints = std::vector<int>;

class PublicColumns : public testing::Test {
 protected:
  lexrow::Context context;
  Ints offsets{0, 4, 7, 11, 16};
  lexrow::Strings fruit{"pearfigpearapple", offsets, 4};
  Ints result = Ints(4);
};

TEST_F(PublicColumns, ArgsortTable) {
  const std::vector<double> prices{1, 2, 3, 4};
  const std::uint8_t bits = 0b1110'1;
  const lexrow::Columns table{
      {.values = fruit},
      {.values = lexrow::Numbers{.values = prices, .count = 4, .memory = lexrow::Memory::host},
       .codes = {},
       .validity = lexrow::Validity{.bits = &bits, .offset = 1},
       .descending = true,
       .nulls_first = false,
       .nan_first = false,
       .natural = false,
       .fold_case = false}};
  lexrow::argsort_table(context, table, result);
  EXPECT_EQ(result, (Ints{3, 1, 2, 0}));
  Ints best(1);
  lexrow::argsort_table(context, table, best, {.descending = true, .top = 1});
  EXPECT_EQ(best, Ints{2});
  lexrow::argsort(context, fruit, best, {.top = 1});
  EXPECT_EQ(best, Ints{3});
}

TEST_F(PublicColumns, FlagsOfAColumn) {
  const auto order_of = [&](const lexrow::Column& column) {
    lexrow::argsort_table(context, {column}, result);
    return result;
  };
  const lexrow::Words files{"a10 B2  a9  b1  ", 4, 4};
  EXPECT_EQ(order_of({.values = files, .natural = true}), (Ints{1, 2, 0, 3}));
  EXPECT_EQ(order_of({.values = files, .fold_case = true}), (Ints{0, 2, 3, 1}));

  const std::vector<float> values{2, NAN, 0, 1};
  const lexrow::Numbers numbers{values, 4};
  const std::uint8_t bits = 0b1011;
  EXPECT_EQ(order_of({numbers, {}, {&bits}}), (Ints{3, 0, 1, 2}));
  EXPECT_EQ(
      order_of({.values = numbers, .validity = {&bits}, .nulls_first = true, .nan_first = true}),
      (Ints{2, 1, 3, 0}));
}

TEST_F(PublicColumns, RankOfADictionary) {
  const std::vector<std::int8_t> codes{2, 3, 0, 1};
  Ints first(4);
  const lexrow::Column column{.values = fruit,
                              .codes = lexrow::Numbers{.values = codes, .count = 4}};
  EXPECT_EQ(lexrow::rank(context, {column}, result, first), 3);
  EXPECT_EQ(result, (Ints{2, 0, 2, 1}));
  EXPECT_EQ(first[2], 0);
}

TEST_F(PublicColumns, Search) {
  const Ints order{3, 1, 0, 2};
  const lexrow::Words queries{"pearkiwi", 2, 4};
  Ints places(2);
  lexrow::search(context, {{fruit}}, {{queries}}, places,
                 {.side = lexrow::Side::left, .order = order});
  EXPECT_EQ(places, (Ints{2, 2}));
  lexrow::search(context, {{fruit}}, {{queries}}, places,
                 lexrow::SearchOptions{lexrow::Side::right, order});
  EXPECT_EQ(places, (Ints{4, 2}));
}

TEST_F(PublicColumns, Merge) {
  const lexrow::Columns old_rows{{lexrow::Words{"ac", 2, 1}}};
  const lexrow::Columns new_rows{{lexrow::Words{"ab", 2, 1}}};
  lexrow::merge(context, {old_rows, new_rows}, result);
  EXPECT_EQ(result, (Ints{0, 2, 3, 1}));
}

TEST_F(PublicColumns, SortedAndGatheredStrings) {
  std::string bytes(16, ' ');
  Ints starts(5);
  lexrow::sort_strings(context, fruit, bytes.data(), starts, {.descending = true});
  EXPECT_EQ(bytes, "pearpearfigapple");
  lexrow::sort_strings(context, fruit, bytes.data(), starts);
  EXPECT_EQ(bytes, "applefigpearpear");
  EXPECT_EQ(starts, (Ints{0, 5, 8, 12, 16}));

  const Ints positions{1, 1};
  EXPECT_EQ(lexrow::gather(context, fruit, positions, 2, bytes.data(), bytes.size(), starts), 6);
  EXPECT_EQ(bytes.substr(0, 6), "figfig");
  lexrow::gather(context, lexrow::Words{"abcd", 2, 2}, positions, 2, bytes.data());
  EXPECT_EQ(bytes.substr(0, 4), "cdcd");
}

TEST_F(PublicColumns, RangesOfStrings) {
  std::vector<std::string> strings{"pear", "fig"};
  lexrow::sort_strings(context, strings);
  EXPECT_EQ(strings.front(), "fig");
  lexrow::sort_strings(context, strings, {.descending = true});
  EXPECT_EQ(strings.front(), "pear");
  std::string_view views[] = {"fig", "pear"};
  lexrow::sort_strings(context, views, {.descending = true});
  EXPECT_EQ(views[0], "pear");
}

TEST_F(PublicColumns, TheCpuNeedsNoDeviceAllocator) {
  struct Empty final : lexrow::DeviceAllocator {
    void* allocate(std::size_t /*bytes*/, CUstream_st* /*stream*/) override { return nullptr; }
    void deallocate(void* /*block*/, std::size_t /*bytes*/) noexcept override {}
  };
  lexrow::Context own({.device_allocator = std::make_shared<Empty>()});
  lexrow::argsort(own, fruit, result);
  EXPECT_EQ(result, (Ints{3, 1, 0, 2}));
}

}  // namespace
