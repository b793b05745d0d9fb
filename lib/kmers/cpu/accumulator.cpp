// Only packs the text until it is drained. The ranges can then be cut to a sample of all of it.
#include "kmers/cpu/accumulator.hpp"

#include <algorithm>

#include <lexrow/error.hpp>

#include "kmers/cpu/count.hpp"

namespace lexrow::cpu {
namespace {

/// Every pass reads all the text. Past this many, it is faster to spill tables and merge them.
constexpr u64 most_passes = 128;

class Accumulator final : public kmers::KmerAccumulator {
 public:
  Accumulator(const kmers::KmerJob& job, const HostWorkspace& workspace)
      : job_(job),
        workspace_(workspace),
        memory_(counting_memory(workspace.scratch)),
        reads_(job, memory_ / 4, workspace) {
    if (pass_capacity(job.k, memory_) < smallest_buffer) {
      throw Error(ErrorCode::out_of_memory, "the memory limit is too small to count k-mers");
    }
  }

  std::span<u8> next_buffer() override {
    const u64 capacity = most_passes * pass_capacity(job_.k, memory_);
    buffer_ = reads_.kmers() < capacity ? reads_.buffer() : std::span<u8>();
    return buffer_;
  }

  void submit(u64 size) override { reads_.append(buffer_.first(size)); }

  void drain(const KmerCounter::Sink& sink) override {
    reads_.drop_buffer();
    const u64 memory = std::min(memory_ - reads_.held_bytes(), workspace_.scratch.available());
    count_kmers(reads_, job_, memory, workspace_, sink);
    reads_.clear();
  }

 private:
  kmers::KmerJob job_;
  const HostWorkspace& workspace_;
  u64 memory_;
  PackedReads reads_;
  std::span<u8> buffer_;
};

}  // namespace

std::unique_ptr<kmers::KmerAccumulator> make_kmer_accumulator(const kmers::KmerJob& job,
                                                              const HostWorkspace& workspace) {
  return std::make_unique<Accumulator>(job, workspace);
}

}  // namespace lexrow::cpu
