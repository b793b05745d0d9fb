#include <atomic>
#include <map>
#include <mutex>
#include <thread>

#include "cuda/gpu_test.hpp"

namespace lexrow::test {
namespace {

class Ledger final : public DeviceAllocator {
 public:
  void* allocate(std::size_t bytes, cudaStream_t stream) override {
    const std::lock_guard lock(mutex_);
    void* block = nullptr;
    if (is_full || cudaMalloc(&block, bytes) != cudaSuccess) return nullptr;
    blocks[block] = bytes;
    last_stream = stream;
    return block;
  }

  void deallocate(void* block, std::size_t bytes) noexcept override {
    const std::lock_guard lock(mutex_);
    EXPECT_EQ(blocks[block], bytes);
    blocks.erase(block);
    cudaFree(block);
  }

  std::map<void*, std::size_t> blocks;
  cudaStream_t last_stream = nullptr;
  bool is_full = false;

 private:
  std::mutex mutex_;
};

class DeviceScratch : public GpuTest {
 protected:
  /// Sorts bytes that take scratch, and checks the first and the last.
  void sort_bytes(Context& context, Memory memory, u64 count) {
    const GuardedBuffer<u8> bytes(memory, random_values<u8>(count, 200));
    cuda::check(cudaStreamSynchronize(nullptr));
    sort(context, Words{bytes.data(), count, 1, 0, memory}, bytes.data());
    context.release_scratch();  // It has to wait for the sort.
    EXPECT_TRUE(std::ranges::is_sorted(bytes.read()));
  }
};

TEST_F(DeviceScratch, ComesFromTheProgramsAllocator) {
  const auto ledger = std::make_shared<Ledger>();
  const cuda::Stream stream = cuda::make_stream();
  Context context({.backend = Backend::cuda, .stream = stream.get(), .device_allocator = ledger});
  sort_bytes(context, Memory::host, 300'000);
  EXPECT_NE(ledger->last_stream, nullptr);
  sort_bytes(context, Memory::device, 300'000);
  EXPECT_EQ(ledger->last_stream, stream.get());
  EXPECT_TRUE(ledger->blocks.empty());

  ledger->is_full = true;
  EXPECT_THROW(sort_bytes(context, Memory::device, 300'000), Error);
}

// The other stream is held up until the scratch is free, so a wait for the device would hang. The
// hold gives up after a while, to make that a failure.
TEST_F(DeviceScratch, FreeingDoesNotWaitForOtherStreams) {
  const cuda::Stream stream = cuda::make_stream();
  const cuda::Stream other = cuda::make_stream();
  Context context({.stream = stream.get()});
  const GuardedBuffer<u8> bytes(Memory::device, random_values<u8>(3'000'000, 200));
  cuda::check(cudaDeviceSynchronize());
  sort(context, Words{bytes.data(), bytes.size(), 1, 0, Memory::device}, bytes.data());

  std::atomic<bool> freed = false;
  const auto hold = [](void* flag) {
    for (int i = 0; i < 5000 && !*static_cast<std::atomic<bool>*>(flag); ++i) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  };
  cuda::check(cudaLaunchHostFunc(other.get(), hold, &freed));
  context.release_scratch();
  EXPECT_EQ(cudaStreamQuery(other.get()), cudaErrorNotReady);
  freed = true;
  cuda::check(cudaDeviceSynchronize());
}

TEST_F(DeviceScratch, OutlivesTheStream) {
  const GuardedBuffer<u8> bytes(Memory::device, random_values<u8>(3'000'000, 200));
  cuda::check(cudaDeviceSynchronize());
  cuda::Stream stream = cuda::make_stream();
  Context context({.stream = stream.get()});
  sort(context, Words{bytes.data(), bytes.size(), 1, 0, Memory::device}, bytes.data());
  stream.reset();
  context.release_scratch();
  EXPECT_TRUE(std::ranges::is_sorted(bytes.read()));
  EXPECT_EQ(cudaGetLastError(), cudaSuccess);
}

}  // namespace
}  // namespace lexrow::test
