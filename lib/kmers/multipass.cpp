#include "kmers/multipass.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/host_memory.hpp"
#include "cpu/instruction_set.hpp"
#include "kmers/cpu/count.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 sample_size = 1 << 16;
constexpr u64 blocks_per_task = 512;
constexpr u64 least_host_memory = 8 << 20;

/// Of a builder's capacity, what a range is planned to fill.
constexpr double planned_load = 0.8;

/// Reads repeat their k-mers, so this many tables' worth of text takes far fewer passes.
constexpr u64 most_capacities = 640;

class Multipass final : public KmerAccumulator {
 public:
  Multipass(MakeBuilder make, const KmerJob& job, const ContextOptions& options,
            base::ThreadPool& pool)
      : make_(std::move(make)),
        job_(job),
        whole_(make_(job)),
        table_capacity_(whole_->capacity()),
        scratch_(base::make_host_allocator(), 0),
        memory_(options.memory_limit > 0 ? options.memory_limit : cpu::counting_memory(scratch_)),
        host_{pool, scratch_, cpu::choose_instruction_set(options.instruction_set)},
        reads_(job, memory_ / 2, host_) {}

  std::span<u8> next_buffer() override {
    buffer_ = whole_ || reads_.kmers() < most_capacities * table_capacity_ ? reads_.buffer()
                                                                           : std::span<u8>();
    return buffer_;
  }

  void submit(u64 size) override {
    const u64 first = reads_.blocks();
    reads_.append(buffer_.first(size));
    if (whole_ && !feed(*whole_, first)) whole_.reset();
  }

  void drain(const KmerCounter::Sink& sink) override {
    if (whole_ && !whole_->finish()) whole_.reset();
    if (!whole_ && reads_.kmers() > 0) count_ranges(sink);
    reads_.clear();
    scratch_.release();
    if (whole_) std::exchange(whole_, nullptr)->drain(sink);
  }

 private:
  /// Each range spans `share` sampled k-mers. The first takes every k-mer to be distinct, and the
  /// others go by what the range before them held.
  void count_ranges(const KmerCounter::Sink& sink) {
    const std::vector<u64> sample = cpu::sample_first_limbs(reads_, job_, sample_size, host_);
    const double planned = planned_load * table_capacity_;
    double share = planned / reads_.kmers() * sample.size();
    KmerJob range = job_;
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

  void count_on_host(const KmerJob& range, const KmerCounter::Sink& sink) const {
    cpu::count_kmers(reads_, range, std::max(memory_ / 2, least_host_memory), host_, sink);
  }

  /// Returns the number of distinct k-mers, or nothing if they did not fit and none was passed on.
  std::optional<u64> count_range(const KmerJob& range, const KmerCounter::Sink& sink) const {
    const std::unique_ptr<KmerTableBuilder> builder = make_(range);
    if (!feed(*builder, 0) || !builder->finish()) return std::nullopt;
    u64 distinct = 0;
    builder->drain([&](const KmerBatch& batch) {
      distinct += batch.counts.size();
      sink(batch);
    });
    return distinct;
  }

  /// Submits the blocks from `first` on. Returns false if the table overflows first.
  bool feed(KmerTableBuilder& builder, u64 first) const {
    while (first < reads_.blocks()) {
      const std::span<PackedBlock> buffer = builder.next_buffer();
      if (buffer.empty()) return false;
      const u64 count = std::min(buffer.size(), reads_.blocks() - first);
      host_.pool.for_ranges(count, blocks_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
        PackedBlock* to = &buffer[begin];
        reads_.for_each(first + begin, first + end, [&](const PackedBlock& from) { *to++ = from; });
      });
      builder.submit(count);
      first += count;
    }
    return true;
  }

  MakeBuilder make_;
  KmerJob job_;
  std::unique_ptr<KmerTableBuilder> whole_;  // For all keys; null once it overflows.
  u64 table_capacity_;
  base::Scratch scratch_;
  u64 memory_;
  cpu::HostWorkspace host_;
  cpu::PackedReads reads_;
  std::span<u8> buffer_;
};

}  // namespace

std::unique_ptr<KmerAccumulator> make_multipass_accumulator(MakeBuilder make, const KmerJob& job,
                                                            const ContextOptions& options,
                                                            base::ThreadPool& pool) {
  return std::make_unique<Multipass>(std::move(make), job, options, pool);
}

}  // namespace lexrow::kmers
