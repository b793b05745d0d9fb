#include "cuda/engine.hpp"
#include "cuda/gpu_test.hpp"

namespace lexrow::test {
namespace {

using Devices = GpuTest;

template <class Call>
ErrorCode error_of(const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    return error.code();
  }
  throw std::logic_error("the call did not fail");
}

TEST_F(Devices, AMissingDeviceIsAnError) {
  EXPECT_EQ(
      error_of([] { const Context context({.backend = Backend::cuda, .devices = {0, 999}}); }),
      ErrorCode::unavailable);
}

TEST_F(Devices, HostMemoryInADeviceViewIsRefused) {
  Context context;
  std::vector<u32> on_host{2, 1};
  const GuardedBuffer<u32> on_device(Memory::device, on_host);
  EXPECT_EQ(error_of([&] { sort_rows(context, {on_host, 1, 2, 0, Memory::device}); }),
            ErrorCode::invalid_argument);
  EXPECT_EQ(error_of([&] {
              argsort(context, Words{on_device.data(), 2, 4, 0, Memory::device}, on_host);
            }),
            ErrorCode::invalid_argument);
  sort_rows(context, {on_device.data(), 1, 2, 0, Memory::device});
  EXPECT_EQ(on_device.read(), (std::vector<u32>{1, 2}));
  EXPECT_TRUE(cuda::is_running());
}

TEST_F(Devices, DeviceMemoryInAHostViewIsRefused) {
  Context context({.backend = Backend::cuda});
  const GuardedBuffer<u32> values(Memory::device, 2);
  EXPECT_EQ(error_of([&] { sort_rows(context, {values.data(), 1, 2}); }),
            ErrorCode::invalid_argument);
}

TEST_F(Devices, AnErrorThatTheCallerLeftUnreadDoesNotFailASort) {
  const GuardedBuffer<u8> bytes(Memory::device, std::vector<u8>{7, 3, 7});
  const GuardedBuffer<u32> first(Memory::device, 3);
  const GuardedBuffer<u32> counts(Memory::device, 3);
  void* too_large = nullptr;
  ASSERT_EQ(cudaMalloc(&too_large, u64{1} << 50), cudaErrorMemoryAllocation);
  Context context;
  const Words words{bytes.data(), 3, 1, 0, Memory::device};
  EXPECT_EQ(count_distinct(context, words, first.data(), counts.data()), 2);
}

TEST_F(Devices, PinnedMemorySortsLikeAnyOther) {
  constexpr u64 columns = 99;
  const auto input = random_values<float>(50'000 * columns, 1000);
  const cuda::Pinned pinned = cuda::make_pinned(input.size() * sizeof(float));
  auto* values = reinterpret_cast<float*>(pinned.get());
  std::ranges::copy(input, values);
  Context context({.backend = Backend::cuda});
  sort_rows(context, {values, 50'000, columns});
  EXPECT_TRUE(std::vector(values, values + input.size()) == with_sorted_rows(input, columns));
}

// It takes the whole GPU, so other tests must not run beside it.
TEST_F(Devices, AFullGpuMeansTheCpuOrAnError) {
  constexpr u64 count = 2'000'000;
  const auto bytes = random_values<u8>(8 * count, 256);
  const Words words{bytes.data(), count, 8};
  std::vector<u32> expected(count);
  Context automatic({.threads = 1});
  argsort(automatic, words, expected);
  ASSERT_EQ(automatic.last_call().backend, Backend::cuda);
  automatic.release_scratch();

  Context forced({.backend = Backend::cuda});
  std::vector<u32> order(count);
  {
    std::size_t free = 0;
    std::size_t total = 0;
    cuda::check(cudaMemGetInfo(&free, &total));
    void* block = nullptr;
    cuda::check(cudaMalloc(&block, free - (32 << 20)));
    const std::unique_ptr<void, cuda::Freer<cudaFree>> everything(block);
    argsort(automatic, words, order);
    EXPECT_EQ(automatic.last_call().backend, Backend::cpu);
    EXPECT_TRUE(order == expected);
    EXPECT_EQ(error_of([&] { argsort(forced, words, order); }), ErrorCode::out_of_memory);
  }
  order.assign(count, 0);
  argsort(forced, words, order);
  EXPECT_TRUE(order == expected);
}

}  // namespace
}  // namespace lexrow::test
