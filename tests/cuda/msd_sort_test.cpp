// Forces each path of the MSD sort, with items of every width.

// Clang 19 warns about a call inside the std::stable_sort of libstdc++ 12.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <functional>
#include <numeric>

#include "cuda/devices.hpp"
#include "cuda/gpu_test.hpp"
#include "cuda/sort/plan.hpp"
#include "cuda/sort/tuning.hpp"
#include "cuda/words/argsort.hpp"
#include "jobs/row_job.hpp"

namespace lexrow::test {
namespace {

using cuda::sort::Path;
using Keys = std::vector<u32>;

/// One partition, two, and two of which the last is made in batches.
constexpr u32 counts[] = {300'000, 2'500'000, cuda::tuning::least_batched};

/// The parameter is the parts of an item: a value sort and argsorts of 32- and 64-bit values, and
/// an argsort of words.
class MsdSort : public GpuTest, public testing::WithParamInterface<u32> {
 protected:
  /// Returns the paths that the sort took.
  u32 check(const Keys& keys, u32 shared_bytes = cuda::shared_bytes_of(0)) {
    const GuardedBuffer<u32> trace(Memory::device, Keys{0});
    const GuardedBuffer<u32> result(Memory::device, keys.size());
    const cuda::Pinned mailbox = cuda::make_pinned(cuda::Workspace::mailbox_bytes);
    const cuda::Workspace workspace{nullptr,       device_memory, shared_bytes,
                                    mailbox.get(), seed,          trace.data()};
    device_memory.reset_peak();
    if (GetParam() == 4) {
      sort_words(keys, result.data(), workspace);
    } else if (GetParam() == 3) {
      std::vector<u64> wide(keys.begin(), keys.end());
      for (u64& key : wide) key *= 0x100000001;
      sort_row(wide, Type::uint64, result.data(), workspace);
    } else {
      sort_row(keys, Type::uint32, result.data(), workspace);
    }
    EXPECT_LE(device_memory.peak(), keys.size() * (GetParam() == 4 ? 36 : 8.5 * GetParam()));

    Keys expected = keys;
    if (GetParam() > 1) std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, {}, [&](u32 i) { return GetParam() > 1 ? keys[i] : i; });
    EXPECT_TRUE(result.read() == expected) << keys.size() << " keys";
    return trace.read()[0];
  }

  static Keys generate(u32 count, const std::function<u32(u32)>& key) {
    Keys keys(count);
    for (u32 i = 0; i < count; ++i) keys[i] = key(i);
    return keys;
  }

  /// Random keys, and then `hidden` more from a narrow range at positions that the sample leaves
  /// out.
  Keys against_the_sample(u32 count, u32 hidden) {
    const cuda::Workspace workspace{nullptr, device_memory, cuda::shared_bytes_of(0), nullptr,
                                    seed};
    const base::Sample sample =
        cuda::sort::Levels(count, GetParam(), {}, 0, workspace).sample(count, workspace);
    std::vector<bool> sampled(count);
    for (u64 i = 0; i < sample.size; ++i) sampled[sample[i]] = true;
    return generate(count, [&](u32 i) -> u32 {
      return !sampled[i] && random() % count < hidden ? 0xC0000000 + random() % 999 : random();
    });
  }

  static constexpr u64 seed = 7;

 private:
  template <class T>
  static void sort_row(const std::vector<T>& values, Type type, u32* result,
                       const cuda::Workspace& workspace) {
    const GuardedBuffer<T> input(Memory::device, values);
    const u64 count = values.size();
    jobs::RowJob job{.type = type,
                     .memory = Memory::device,
                     .rows = 1,
                     .columns = count,
                     .kept = count,
                     .input = reinterpret_cast<const u8*>(input.data()),
                     .input_stride = count,
                     .output_stride = count};
    if (GetParam() == 1) {
      job.output = reinterpret_cast<u8*>(result);
    } else {
      job.order = jobs::indices_at(result);
    }
    job.run(workspace);
    workspace.wait();
  }

  /// A word is the key's top half five times and then its bottom half, so only the widest item
  /// holds it whole.
  static void sort_words(const Keys& keys, u32* order, const cuda::Workspace& workspace) {
    constexpr u64 width = 12;
    std::vector<u8> bytes;
    for (const u32 key : keys) {
      for (u32 at = 0; at < width; ++at) bytes.push_back(key >> ((at < 10 ? 24 : 8) - at % 2 * 8));
    }
    const GuardedBuffer<u8> table(Memory::device, bytes);
    const auto text = cuda::Text::of(
        {.bytes = table.data(), .count = keys.size(), .width = width, .stride = width});
    cuda::argsort(text, {static_cast<u32>(keys.size())}, order, workspace);
    workspace.wait();
  }
};

TEST_P(MsdSort, RandomKeysOverflowNoBucket) {
  for (const u32 count : counts) {
    EXPECT_FALSE(check(generate(count, [&](u32) { return random(); })) & Path::repeated);
  }
}

TEST_P(MsdSort, NeitherDoRepeatedSortedOrPeriodicKeys) {
  for (const u32 count : {counts[0], counts[1]}) {
    const std::function<u32(u32)> patterns[] = {
        [&](u32) { return random() % 2 == 0 ? 1 << 30 : random(); },
        [](u32 i) { return 1500 * i; },
        [=](u32 i) { return count - i; },
        [](u32 i) { return i % 4096 * 0xFFFFF; },
        [](u32) { return 0; },
        [](u32) { return ~0U; }};
    for (const auto& pattern : patterns) {
      EXPECT_FALSE(check(generate(count, pattern)) & Path::repeated);
    }
  }
}

TEST_P(MsdSort, KeysWithADozenCopiesShareBins) {
  const auto repeated = [&](u32) { return base::mix(random() % (counts[0] / 12)); };
  EXPECT_FALSE(check(generate(counts[0], repeated)) & Path::repeated);
}

TEST_P(MsdSort, ClusteredKeysAreMerged) {
  const auto clustered = [&](u32) { return random() % 2000 * 0x200000 + random() % 64; };
  EXPECT_TRUE(check(generate(counts[0], clustered)) & Path::merged);
}

TEST_P(MsdSort, KeysThatHideFromTheSampleOverflowALeafAndItsBuckets) {
  EXPECT_TRUE(check(against_the_sample(counts[0], 20'000)) & Path::in_pieces);
  for (const u32 count : {counts[1], counts[2]}) {
    const u32 paths = check(against_the_sample(count, 60'000));
    EXPECT_TRUE(paths & Path::in_pieces) << count;
    EXPECT_TRUE(paths & Path::repeated) << count;
  }
}

// One partition of so many keys would take more shared memory than that GPU has.
TEST_P(MsdSort, FitsTheSharedMemoryOfTuring) {
  const auto any = [&](u32) { return random(); };
  for (const u32 count : {1'200'000U, counts[1]}) {
    EXPECT_FALSE(check(generate(count, any), 64 << 10) & Path::repeated);
  }
}

INSTANTIATE_TEST_SUITE_P(Parts, MsdSort, testing::Values(1, 2, 3, 4));

using ManyRanks = GpuTest;

TEST_F(ManyRanks, AreSortedBackToTheirPositions) {
  constexpr u32 count = cuda::tuning::least_sorted_ranks;
  constexpr u32 distinct = 3'000'000;
  std::vector<u32> expected = random_values<u32>(count, distinct);
  std::iota(expected.begin(), expected.begin() + distinct, 0);
  std::vector<u64> words(count);
  for (u32 i = 0; i < count; ++i) words[i] = swap_bytes(expected[i] * 0x50000000001);

  const GuardedBuffer<u64> table(Memory::device, words);
  const GuardedBuffer<u32> ranks(Memory::device, count);
  const GuardedBuffer<u32> first(Memory::device, count);
  Context context;
  Column column{.values = Words{table.data(), count, 8, 0, Memory::device}};
  for (const bool descending : {false, true}) {
    column.descending = descending;
    EXPECT_EQ(rank(context, {column}, ranks.data(), first.data()), distinct);
    EXPECT_TRUE(ranks.read() == expected) << descending;
    EXPECT_LE(context.last_call().scratch_bytes, u64{40} * count);
    for (u32& place : expected) place = distinct - 1 - place;
  }
}

using LongRow = GpuTest;

// The row repeats a block of distinct values, so the sorted row has each as often in turn.
TEST_F(LongRow, TakesThreePartitions) {
  constexpr u32 block = 1 << 22;
  constexpr u32 blocks = 64;
  const cuda::Workspace plain{nullptr, device_memory, cuda::shared_bytes_of(0)};
  ASSERT_EQ(cuda::sort::Levels(block * blocks, 1, {}, 0, plain).levels.size(), 3);

  std::vector<u32> values(u64{block} * blocks);
  for (u64 i = 0; i < values.size(); ++i) values[i] = i * 0x9E3779B1 % block;
  const GuardedBuffer<u32> row(Memory::device, values);
  Context context;
  sort_rows(context, {row.data(), 1, values.size(), 0, Memory::device});
  for (u64 i = 0; i < values.size(); ++i) values[i] = i / blocks;
  EXPECT_TRUE(row.read() == values);
}

}  // namespace
}  // namespace lexrow::test
