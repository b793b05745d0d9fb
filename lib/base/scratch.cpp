#include "base/scratch.hpp"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <lexrow/error.hpp>

namespace lexrow::base {
namespace {

constexpr std::size_t no_limit = PTRDIFF_MAX;

}  // namespace

Scratch::Scratch(std::unique_ptr<Allocator> allocator, std::size_t limit)
    : allocator_(std::move(allocator)), limit_(limit == 0 ? no_limit : std::min(limit, no_limit)) {}

Scratch::~Scratch() { evict_down_to(0); }

std::size_t Scratch::available() const {
  const std::lock_guard lock(mutex_);
  return limit_ - lent_;
}

std::size_t Scratch::idle() const {
  const std::lock_guard lock(mutex_);
  return held_ - lent_;
}

std::size_t Scratch::peak() const {
  const std::lock_guard lock(mutex_);
  return peak_;
}

void Scratch::reset_peak() {
  const std::lock_guard lock(mutex_);
  peak_ = lent_;
}

void Scratch::release() {
  const std::lock_guard lock(mutex_);
  evict_down_to(0);
}

Scratch::Block Scratch::lend(std::size_t count, std::size_t size) {
  if (count == 0) return {};
  const std::lock_guard lock(mutex_);
  if (count > (limit_ - lent_) / size) {
    throw Error(ErrorCode::out_of_memory, "the job needs more " + allocator_->name() +
                                              " than the limit of " + std::to_string(limit_) +
                                              " bytes");
  }
  const std::size_t bytes = count * size;
  Block block = reuse(bytes);
  if (block.data == nullptr) block = allocate(bytes);
  block.used = bytes;
  lent_ += bytes;
  peak_ = std::max(peak_, lent_);
  lifetime_peak_ = std::max(lifetime_peak_, lent_);
  return block;
}

void Scratch::give_back(Block block) noexcept {
  const std::lock_guard lock(mutex_);
  lent_ -= block.used;
  idle_.push_back(block);
}

Scratch::Block Scratch::reuse(std::size_t bytes) {
  // A block that is far too large would be missed by the next large request. Under a limit, its
  // unused part is also memory that nobody accounts for.
  const std::size_t slack = limit_ == no_limit ? std::max<std::size_t>(bytes, 1 << 16) : bytes / 16;
  auto best = idle_.end();
  for (auto block = idle_.begin(); block != idle_.end(); ++block) {
    if (block->capacity < bytes || block->capacity - bytes > slack) continue;
    if (best == idle_.end() || block->capacity <= best->capacity) best = block;
  }
  if (best == idle_.end()) return {};
  const Block block = *best;
  idle_.erase(best);
  return block;
}

Scratch::Block Scratch::allocate(std::size_t bytes) {
  idle_.reserve(blocks_ + 1);  // So that giving back cannot fail.
  evict_down_to(std::min(limit_, 2 * std::max(lifetime_peak_, lent_ + bytes)) - bytes);
  void* data = allocator_->allocate(bytes);
  if (data == nullptr) {
    evict_down_to(0);
    data = allocator_->allocate(bytes);
  }
  if (data == nullptr) {
    throw Error(ErrorCode::out_of_memory,
                "cannot allocate " + std::to_string(bytes) + " bytes of " + allocator_->name());
  }
  ++blocks_;
  held_ += bytes;
  return {.data = data, .capacity = bytes};
}

void Scratch::evict_down_to(std::size_t bytes) {
  auto block = idle_.begin();
  for (; block != idle_.end() && held_ > bytes; ++block) {
    allocator_->deallocate(block->data, block->capacity);
    held_ -= block->capacity;
    --blocks_;
  }
  idle_.erase(idle_.begin(), block);
}

}  // namespace lexrow::base
