#include "base/sample.hpp"

#include <set>

#include <gtest/gtest.h>

namespace lexrow::base {
namespace {

TEST(Sample, TakesOnePositionFromEachStretch) {
  for (const u64 population : {u64{100}, u64{101}, u64{199}, u64{12'345}, u64{1} << 56}) {
    const Sample sample{100, population};
    for (u64 i = 0; i < sample.size; ++i) {
      EXPECT_GE(sample[i], i * population / sample.size);
      EXPECT_LT(sample[i], (i + 1) * population / sample.size);
    }
  }
}

TEST(Sample, LeavesNoPositionOutForEverySeed) {
  std::set<u64> positions;
  for (u64 seed = 0; seed < 100; ++seed) {
    const Sample sample{10, 37, mix(seed)};
    for (u64 i = 0; i < sample.size; ++i) positions.insert(sample[i]);
  }
  EXPECT_EQ(positions.size(), 37);
}

TEST(Sample, RepeatsPositionsOfASmallPopulation) {
  const Sample sample{12, 3};
  for (u64 i = 0; i < sample.size; ++i) EXPECT_EQ(sample[i], i / 4);
}

TEST(Sample, DoesNotFallInStepWithAPeriod) {
  const Sample sample{256, 256 * 16};
  std::set<u64> phases;
  for (u64 i = 0; i < sample.size; ++i) phases.insert(sample[i] % 16);
  EXPECT_EQ(phases.size(), 16);
}

}  // namespace
}  // namespace lexrow::base
