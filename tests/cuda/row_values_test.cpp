// The proxy and bucket sorts depend on the values. These go from those that suit them, through
// those that just do, to those that they leave to the full network.

// Clang 19 warns about a call inside the std::stable_sort of libstdc++ 12.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <cmath>
#include <numeric>

#include "cuda/gpu_test.hpp"

namespace lexrow::test {
namespace {

class RowValues : public GpuTest {
 protected:
  /// Each row repeats its values once more than the row before.
  template <class T>
  void check(const auto& draw) {
    constexpr u64 rows = 20;
    for (const u64 columns :
         {19, 100, 300, 512, 513, 769, 1024, 1100, 1536, 2047, 8192, 12'289, 32'768, 33'001}) {
      std::vector<T> input(rows * columns);
      std::vector<u32> expected(input.size());
      for (u64 row = 0; row < rows; ++row) {
        const std::span values(&input[row * columns], columns);
        for (u64 i = 0; i < columns; ++i) values[i] = i % (row + 1) ? values[i - 1] : draw();
        std::ranges::shuffle(values, random);
        const std::span order(&expected[row * columns], columns);
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](u32 i) { return values[i]; });
      }

      const GuardedBuffer<T> values(Memory::device, input);
      const GuardedBuffer<u32> order(Memory::device, input.size());
      const Matrix matrix{values.data(), rows, columns, 0, Memory::device};
      argsort_rows(context_, matrix, order.data());
      EXPECT_TRUE(order.read() == expected) << columns;
      sort_rows(context_, matrix);
      EXPECT_TRUE(values.read() == with_sorted_rows(input, columns)) << columns;
    }
  }

 private:
  Context context_;
};

TEST_F(RowValues, IntegersOverTheWholeRange) {
  const auto draw = [&] { return random() % 999 == 0 ? random() % 2 - 1 : random(); };
  check<u32>(draw);
  check<u64>(draw);
}

TEST_F(RowValues, IntegersInARangeOfFewBins) {
  for (const u64 range : {100, 3000, 50'000}) check<u32>([&] { return 77 + random() % range; });
  check<u64>([&] { return random() >> 20; });
}

TEST_F(RowValues, ClustersThatDifferOnlyInTheirLastBits) {
  for (const u64 clusters : {20, 300, 5000}) {
    const auto draw = [&](double step) {
      return std::sin(random() % clusters + 1) * (1 + step * (random() % 1000));
    };
    check<float>([&] { return draw(1e-7); });
    check<double>([&] { return draw(1e-15); });
  }
}

TEST_F(RowValues, SkewedFloats) {
  std::normal_distribution<double> normal;
  check<float>([&] { return normal(random); });
  check<double>([&] { return std::exp(3 * normal(random)); });
}

}  // namespace
}  // namespace lexrow::test
