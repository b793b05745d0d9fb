// Positions past 32 bits.

// Clang 19 warns about a call inside the std::stable_sort of libstdc++ 12.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <numeric>

#include "cuda/gpu_test.hpp"

namespace lexrow::test {
namespace {

class Large : public GpuTest {
 protected:
  base::Buffer<u8> repeated(const std::vector<u8>& block, u64 times) {
    auto bytes = gpu.take<u8>(times * block.size());
    gpu.copy(bytes.data(), block.data(), block.size());
    for (u64 i = 1; i < times; ++i) gpu.copy(&bytes[i * block.size()], bytes.data(), block.size());
    return bytes;
  }

  template <class T>
  std::vector<T> read(const T* from, u64 count) {
    std::vector<T> values(count);
    gpu.copy(values.data(), from, count * sizeof(T));
    gpu.wait();
    return values;
  }
};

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

// The table repeats one block, so the stable order lists a word's places in each block in turn.
TEST_F(Large, ATableOfMoreThan2To31Words) {
  constexpr u64 block_words = 1'000'003;
  constexpr u64 blocks = (u64{1} << 31) / block_words + 2;
  const auto block = random_values<u8>(block_words, 256);
  const auto table = repeated(block, blocks);
  const auto order = gpu.take<u32>(table.size());
  Context context;
  argsort(context, Words{table.data(), table.size(), 1, 0, Memory::device}, order.data());

  std::vector<u64> places[256];
  for (u64 i = 0; i < block_words; ++i) places[block[i]].push_back(i);
  u64 rank = 0;
  for (int word = 0; word < 256; rank += blocks * places[word++].size()) {
    if (word % 51 != 0) continue;
    std::vector<u32> expected;
    for (u64 i = 0; i < blocks; ++i) {
      for (const u64 place : places[word]) expected.push_back(i * block_words + place);
    }
    EXPECT_TRUE(read(&order[rank], expected.size()) == expected) << word;
  }
}

TEST_F(Large, AMatrixOfMoreThan2To32Values) {
  for (const u64 columns : {101, 40'000}) {
    const u64 block_rows = 5'000'000 / columns;
    const auto block = random_values<u8>(block_rows * columns, 256);
    const u64 blocks = (u64{1} << 32) / block.size() + 2;
    const auto matrix = repeated(block, blocks);

    Context context;
    sort_rows(context, {matrix.data(), blocks * block_rows, columns, 0, Memory::device});
    const auto expected = with_sorted_rows(block, columns);
    for (const u64 i : {u64{0}, blocks / 2 - 1, blocks / 2, blocks - 2, blocks - 1}) {
      EXPECT_TRUE(read(&matrix[i * block.size()], block.size()) == expected)
          << columns << " columns, block " << i;
    }
  }
}

}  // namespace
}  // namespace lexrow::test
