#include "base/scratch.hpp"

#include <gtest/gtest.h>

#include <lexrow/error.hpp>

#include "base/host_memory.hpp"

namespace lexrow::base {
namespace {

struct Ledger {
  std::size_t allocations = 0;
  std::size_t held = 0;
  std::size_t capacity = 1 << 30;
};

class CountingAllocator final : public Allocator {
 public:
  explicit CountingAllocator(Ledger& ledger) : ledger_(ledger) {}

  void* allocate(std::size_t bytes) override {
    if (ledger_.held + bytes > ledger_.capacity) return nullptr;
    ++ledger_.allocations;
    ledger_.held += bytes;
    return host_->allocate(bytes);
  }

  void deallocate(void* block, std::size_t bytes) noexcept override {
    ledger_.held -= bytes;
    host_->deallocate(block, bytes);
  }

  [[nodiscard]] std::string name() const override { return "counted memory"; }

 private:
  Ledger& ledger_;
  std::unique_ptr<Allocator> host_ = make_host_allocator();
};

TEST(Scratch, ARepeatedCallAllocatesNothing) {
  Ledger ledger;
  Scratch scratch(std::make_unique<CountingAllocator>(ledger), 0);
  for (int call = 0; call < 3; ++call) {
    const auto small = scratch.take<int>(100);
    const auto large = scratch.take<int>(1'000'000);
    EXPECT_EQ(ledger.allocations, 2);
  }
  EXPECT_EQ(scratch.peak(), 4'000'400);
  scratch.release();
  EXPECT_EQ(ledger.held, 0);
}

TEST(Scratch, GrowingCallsHoldAtMostTwiceTheLargest) {
  Ledger ledger;
  Scratch scratch(std::make_unique<CountingAllocator>(ledger), 0);
  for (std::size_t bytes = 100'000; bytes < 3'000'000; bytes += 100'000) {
    scratch.take<char>(bytes);
    EXPECT_LE(ledger.held, 2 * bytes);
  }
}

TEST(Scratch, StaysUnderItsLimitAndUsableAfterRefusing) {
  Ledger ledger;
  Scratch scratch(std::make_unique<CountingAllocator>(ledger), 1000);
  scratch.take<char>(900);
  const auto held = scratch.take<char>(600);
  EXPECT_EQ(ledger.held, 600);
  EXPECT_THROW(scratch.take<char>(401), Error);
  EXPECT_THROW(scratch.take<double>(~std::size_t{0} / 4), Error);
  EXPECT_EQ(scratch.take<char>(400).size(), 400);
}

TEST(Scratch, FreesIdleBlocksBeforeGivingUp) {
  Ledger ledger{.capacity = 1000};
  Scratch scratch(std::make_unique<CountingAllocator>(ledger), 0);
  scratch.take<char>(600);
  EXPECT_EQ(scratch.take<char>(700).size(), 700);
  EXPECT_THROW(scratch.take<char>(1001), Error);
}

}  // namespace
}  // namespace lexrow::base
