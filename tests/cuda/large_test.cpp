// Positions past 32 bits.

// Clang 19 warns about a call inside the std::stable_sort of libstdc++ 12.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <numeric>

#include "cuda/gpu_test.hpp"

namespace lexrow::test {
namespace {

using Large = GpuTest;

TEST_F(Large, ATableOfMoreThan4GiB) {
  constexpr u64 count = 1'100'000;
  constexpr u64 width = 4099;
  const auto endings = random_values<u16>(count, 1 << 16);
  const auto table = gpu.take_zeroed<u8>(count * width);
  cuda::check(
      cudaMemcpy2D(&table[width - 2], width, endings.data(), 2, 2, count, cudaMemcpyDefault));

  std::vector<u32> expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::stable_sort(expected, {}, [&](u32 i) { return __builtin_bswap16(endings[i]); });

  Context context;
  const Words words{table.data(), count, width, 0, Memory::device};
  const GuardedBuffer<u32> order(Memory::device, count);
  argsort(context, words, order.data());
  EXPECT_TRUE(order.read() == expected);

  const auto sorted = gpu.take<u8>(table.size());
  sort(context, words, sorted.data());
  std::vector<u16> sorted_endings(count);
  cuda::check(cudaMemcpy2D(sorted_endings.data(), 2, &sorted[width - 2], width, 2, count,
                           cudaMemcpyDefault));
  EXPECT_TRUE(
      std::ranges::equal(sorted_endings, expected, {}, {}, [&](u32 i) { return endings[i]; }));
}

TEST_F(Large, AMatrixOfMoreThan2To32Values) {
  for (const u64 columns : {101, 40'000}) {
    const u64 block_rows = 5'000'000 / columns;
    const auto block = random_values<u8>(block_rows * columns, 256);
    const u64 blocks = (u64{1} << 32) / block.size() + 2;
    const auto matrix = gpu.take<u8>(blocks * block.size());
    gpu.copy(matrix.data(), block.data(), block.size());
    for (u64 i = 1; i < blocks; ++i)
      gpu.copy(&matrix[i * block.size()], matrix.data(), block.size());

    Context context;
    sort_rows(context, {matrix.data(), blocks * block_rows, columns, 0, Memory::device});
    const auto expected = with_sorted_rows(block, columns);
    std::vector<u8> sorted(block.size());
    for (const u64 i : {u64{0}, blocks / 2 - 1, blocks / 2, blocks - 2, blocks - 1}) {
      gpu.copy(sorted.data(), &matrix[i * block.size()], block.size());
      gpu.wait();
      EXPECT_TRUE(sorted == expected) << columns << " columns, block " << i;
    }
  }
}

}  // namespace
}  // namespace lexrow::test
