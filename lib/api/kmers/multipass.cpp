#include "api/kmers/multipass.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/host_memory.hpp"
#include "cpu/instruction_set.hpp"
#include "cpu/kmers/count.hpp"

namespace lexrow::api {
namespace {

using cpu::PackedBlock;

constexpr u64 sample_size = 1 << 16;
constexpr u64 blocks_per_task = 128;
constexpr u64 least_host_memory = 8 << 20;

/// Of an accumulator's capacity, what a range is planned to fill.
constexpr double planned_load = 0.8;

/// Reads repeat their k-mers, so this many tables' worth of text takes far fewer passes.
constexpr u64 most_capacities = 640;

class Multipass final : public core::KmerAccumulator {
 public:
  Multipass(MakeAccumulator make, const core::KmerJob& job, const ContextOptions& options,
            core::ThreadPool& pool)
      : make_(std::move(make)),
        job_(job),
        whole_(make_(job)),
        table_capacity_(whole_->capacity()),
        scratch_(core::make_host_allocator(), 0),
        memory_(options.memory_limit > 0 ? options.memory_limit : cpu::counting_memory(scratch_)),
        host_{pool, scratch_, cpu::choose_instruction_set(options.instruction_set)},
        reads_(job, memory_ / 2, host_) {}

  [[nodiscard]] u64 capacity() const override {
    return most_capacities * std::max(table_capacity_, smallest_buffer);
  }

  std::span<u8> next_buffer() override {
    buffer_ = whole_ ? whole_->next_buffer() : std::span<u8>();
    if (!buffer_.empty()) return buffer_;
    whole_.reset();
    if (reads_.kmers() < capacity()) buffer_ = reads_.buffer();
    return buffer_;
  }

  void submit(u64 size) override {
    reads_.append(buffer_.first(size));
    if (whole_) whole_->submit(size);
  }

  void drain(const KmerCounter::Sink& sink) override {
    if (!whole_ && reads_.kmers() > 0) count_ranges(sink);
    reads_.clear();
    scratch_.release();
    if (whole_) whole_->drain(sink);
  }

 private:
  /// Each range spans `share` sampled k-mers. The first takes every k-mer to be distinct, and the
  /// others go by what the range before them held.
  void count_ranges(const KmerCounter::Sink& sink) {
    if (table_capacity_ < smallest_buffer) return count_on_host(job_, sink);
    const std::vector<u64> sample = cpu::sample_first_limbs(reads_, job_, sample_size, host_);
    const double planned = planned_load * table_capacity_;
    double share = planned / reads_.kmers() * sample.size();
    core::KmerJob range = job_;
    while (true) {
      const auto begin = std::ranges::lower_bound(sample, range.lowest);
      const u64 taken = std::min<double>(std::max(share, 1.0), sample.end() - begin);
      range.highest = begin + taken == sample.end() ? job_.highest : begin[taken - 1];
      const std::optional<u64> distinct = count_range(range, sink);
      if (!distinct && taken > 1) {
        share = taken / 2.0;
        continue;
      }
      if (distinct) {
        share = taken * std::min(planned / (*distinct + 1.0), 16.0);
      } else {
        // Too many share their first limb, which is all that a range can tell apart.
        count_on_host(range, sink);
      }
      if (range.highest == job_.highest) return;
      range.lowest = range.highest + 1;
    }
  }

  void count_on_host(const core::KmerJob& range, const KmerCounter::Sink& sink) const {
    cpu::count_kmers(reads_, range, std::max(memory_ / 2, least_host_memory), host_, sink);
  }

  /// Returns the number of distinct k-mers, or nothing if they did not fit and none was passed on.
  std::optional<u64> count_range(const core::KmerJob& range, const KmerCounter::Sink& sink) const {
    constexpr u64 line = PackedBlock::letters + 1;
    const std::unique_ptr<core::KmerAccumulator> accumulator = make_(range);
    for (u64 first = 0; first < reads_.blocks();) {
      const std::span<u8> buffer = accumulator->next_buffer();
      if (buffer.empty()) return std::nullopt;
      const u64 count = std::min(buffer.size() / line, reads_.blocks() - first);
      host_.pool.for_ranges(count, blocks_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
        u8* text = &buffer[begin * line];
        reads_.for_each(first + begin, first + end, [&](const PackedBlock& block) {
          block.unpack(text);
          text[line - 1] = '\n';
          text += line;
        });
      });
      accumulator->submit(count * line);
      first += count;
    }
    u64 distinct = 0;
    accumulator->drain([&](const KmerBatch& batch) {
      distinct += batch.counts.size();
      sink(batch);
    });
    return distinct;
  }

  MakeAccumulator make_;
  core::KmerJob job_;
  std::unique_ptr<core::KmerAccumulator> whole_;  // For all keys at once; null once it overflows.
  u64 table_capacity_;
  core::Scratch scratch_;
  u64 memory_;
  cpu::Workspace host_;
  cpu::PackedReads reads_;
  std::span<u8> buffer_;
};

}  // namespace

std::unique_ptr<core::KmerAccumulator> make_multipass_accumulator(MakeAccumulator make,
                                                                  const core::KmerJob& job,
                                                                  const ContextOptions& options,
                                                                  core::ThreadPool& pool) {
  return std::make_unique<Multipass>(std::move(make), job, options, pool);
}

}  // namespace lexrow::api
