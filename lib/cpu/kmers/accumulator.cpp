// Only keeps the text until it is drained. The buckets can then be cut to a sample of all of it.
#include "cpu/kmers/accumulator.hpp"

#include <algorithm>
#include <vector>

#include <unistd.h>

#include <lexrow/error.hpp>

#include "cpu/kmers/count.hpp"

namespace lexrow::cpu {
namespace {

constexpr u64 first_buffer = 256 << 10;
constexpr u64 largest_buffer = 64 << 20;

/// The most text to hold at once.
u64 capacity_for(unsigned k, const core::Scratch& scratch) {
  const u64 half_of_memory = u64(sysconf(_SC_PHYS_PAGES)) * u64(sysconf(_SC_PAGESIZE)) / 2;
  const bool unlimited = scratch.available() > u64{1} << 62;
  const u64 capacity = countable_text(k, unlimited ? half_of_memory : scratch.available());
  // Where few k-mers exist, a table is so much smaller than its text that spilling it is cheap.
  constexpr u64 least_worth_a_table = 32 << 20;
  const u64 every_kmer = u64{1} << 2 * std::min(k, 28U);
  return std::min(capacity, std::max(32 * every_kmer, least_worth_a_table));
}

class Accumulator final : public core::KmerAccumulator {
 public:
  Accumulator(const core::KmerJob& job, const Workspace& workspace)
      : job_(job), workspace_(workspace), capacity_(capacity_for(job.k, workspace.scratch)) {
    if (capacity_ < smallest_buffer) {
      throw Error(ErrorCode::out_of_memory, "the memory limit is too small to count k-mers");
    }
  }

  std::span<u8> next_buffer() override {
    const u64 size = std::min(std::clamp(held_, first_buffer, largest_buffer), capacity_ - held_);
    if (size < smallest_buffer) return {};
    buffers_.push_back(workspace_.scratch.take<u8>(size));
    held_ += size;
    return buffers_.back().span();
  }

  void submit(u64 size) override {
    if (size >= job_.k) texts_.emplace_back(buffers_.back().data(), size);
  }

  void drain(const KmerCounter::Sink& sink) override {
    count_kmers(texts_, job_, workspace_, sink);
    texts_.clear();
    buffers_.clear();
    held_ = 0;
  }

 private:
  core::KmerJob job_;
  const Workspace& workspace_;
  u64 capacity_;
  u64 held_ = 0;
  std::vector<core::Buffer<u8>> buffers_;
  std::vector<std::span<const u8>> texts_;
};

}  // namespace

std::unique_ptr<core::KmerAccumulator> make_kmer_accumulator(const core::KmerJob& job,
                                                             const Workspace& workspace) {
  return std::make_unique<Accumulator>(job, workspace);
}

}  // namespace lexrow::cpu
