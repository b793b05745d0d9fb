// The public names for groups, membership, string views, Arrow and the index.
#include <cstdint>
#include <string_view>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/lexrow.hpp>

namespace {

using Entries = std::vector<int>;

const std::vector<std::string_view> words{"pear", "fig", "pear", "peach"};

TEST(PublicStringViews, AreOrderedRankedAndCounted) {
  lexrow::Context context;
  Entries a(4);
  Entries b(4);
  lexrow::argsort(context, words, a, {.descending = true});
  EXPECT_EQ(a, (Entries{0, 2, 3, 1}));
  EXPECT_EQ(lexrow::rank(context, words, a, b), 3U);
  EXPECT_EQ(a, (Entries{2, 0, 2, 1}));
  EXPECT_EQ(lexrow::count_distinct(context, words, a, b), 3U);
  EXPECT_EQ(Entries(b.begin(), b.begin() + 3), (Entries{1, 1, 2}));
}

TEST(PublicGroups, AndMembers) {
  lexrow::Context context;
  const lexrow::Columns table{{words}};
  Entries order(4);
  Entries bounds(5);
  EXPECT_EQ(lexrow::group(context, table, order, bounds), 3U);
  EXPECT_EQ(Entries(bounds.begin(), bounds.begin() + 4), (Entries{0, 1, 2, 4}));
  EXPECT_TRUE(lexrow::is_sorted(context, table, order));
  EXPECT_FALSE(lexrow::is_sorted(context, table));
  EXPECT_EQ(lexrow::count_distinct_rows(context, table, order, bounds), 3U);
  EXPECT_EQ(lexrow::unique(context, table, order, {.input_order = true}), 3U);
  EXPECT_EQ(Entries(order.begin(), order.begin() + 3), (Entries{0, 1, 3}));

  const std::vector<std::string_view> queries{"kiwi", "fig"};
  std::vector<std::uint8_t> found(2);
  lexrow::contains(context, table, {{queries}}, found);
  EXPECT_EQ(found, (std::vector<std::uint8_t>{0, 1}));
  const lexrow::Arrow none{.schema = nullptr, .array = nullptr, .first = 0, .count = 0};
  EXPECT_THROW(lexrow::columns_of(none), lexrow::Error);
}

TEST(PublicIndex, AnswersOneQueryOrABatch) {
  lexrow::Context context;
  const lexrow::Index index(context, {{words}});
  EXPECT_EQ(index.order().size(), index.size());
  EXPECT_EQ(index.equal_range("pear"), (lexrow::Index::Range{.begin = 2, .end = 4}));
  EXPECT_EQ(index.position(index.prefix_range("pea").begin), 3U);
  EXPECT_FALSE(index.contains("pea"));

  const std::vector<std::string_view> queries{"pea", "fig"};
  Entries begins(2);
  Entries ends(2);
  index.prefix_range(context, {queries}, begins, ends);
  EXPECT_EQ(ends, (Entries{4, 1}));
  index.search(context, {{queries}}, ends, lexrow::Side::left);
  EXPECT_EQ(ends, begins);
  std::vector<std::uint8_t> found(2);
  index.contains(context, {{queries}}, found);
  EXPECT_EQ(found, (std::vector<std::uint8_t>{0, 1}));
}

}  // namespace
