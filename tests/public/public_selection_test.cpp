// The names and arguments of selection from rows.
#include <array>
#include <cstddef>
#include <vector>

#include <gtest/gtest.h>

#include <lexrow/lexrow.hpp>

namespace {

using Ints = std::vector<int>;

TEST(PublicSelection, SelectRows) {
  lexrow::Context context;
  const Ints values{3, 1, 2, 9, 7, 8};
  const std::array<std::size_t, 2> ranks{1, 0};
  Ints selected(4);
  lexrow::select_rows(context, {values, 2, 3}, ranks, {selected, 2, 2});
  EXPECT_EQ(selected, (Ints{2, 1, 8, 7}));
  lexrow::select_rows(context, {values, 2, 3}, ranks, {selected, 2, 2}, {.descending = true});
  EXPECT_EQ(selected, (Ints{2, 3, 8, 9}));
}

TEST(PublicSelection, TopOfSegments) {
  lexrow::Context context;
  const Ints values{3, 1, 2, 9};
  const Ints offsets{0, 3, 4};
  const lexrow::Segments segments{values, offsets, 2};
  Ints order(4);
  Ints sorted(4);
  lexrow::sort_segments(context, segments, sorted, {});
  EXPECT_EQ(sorted, (Ints{1, 2, 3, 9}));
  lexrow::argsort_segments(context, segments, order, {.top = 2});
  EXPECT_EQ(order, (Ints{1, 2, 0, -1}));
  lexrow::argsort_segments(context, segments, order, sorted, {.descending = true, .top = 2});
  EXPECT_EQ(order, (Ints{0, 2, 0, -1}));
  EXPECT_EQ(sorted, (Ints{3, 2, 9, 0}));
}

}  // namespace
