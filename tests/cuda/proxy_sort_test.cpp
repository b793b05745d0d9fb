#include <cmath>

#include "cuda/gpu_test.hpp"

namespace lexrow::test {
namespace {

using ProxySort = GpuTest;

// Clusters of one need no repair, small ones a few passes, and large ones the full network.
TEST_F(ProxySort, DoublesThatDifferOnlyInTheirLastBits) {
  Context context;
  for (const u64 columns : {17, 40, 100, 200, 255, 256, 700, 1024}) {
    for (const u64 cluster : {1, 2, 3, 8, 50}) {
      std::vector<double> input(300 * columns);
      for (double& value : input) {
        const auto centre = static_cast<double>(random() % (columns / cluster + 1));
        value = std::sin(centre + 1) * (1 + 1e-15 * static_cast<double>(random() % 1000));
      }
      const GuardedBuffer<double> values(Memory::device, input);
      sort_rows(context, {values.data(), 300, columns, 0, Memory::device});
      EXPECT_TRUE(values.read() == with_sorted_rows(input, columns)) << columns << ", " << cluster;
    }
  }
}

}  // namespace
}  // namespace lexrow::test
