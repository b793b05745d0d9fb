#include "kmers/count/on_gpus.hpp"

#include <algorithm>
#include <utility>

#include "kmers/count/on_cpu.hpp"
#include "kmers/count/trial.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 sample_size = 1 << 16;
constexpr u64 first_sample_size = 1 << 12;
constexpr u64 blocks_per_task = 512;
constexpr u64 fewest_fed_blocks = 16 << 10;  // Each feed wakes all threads.
constexpr u64 least_host_memory = 1 << 20;

/// Of a table's capacity, what a range is planned to fill.
constexpr double table_load = 0.8;

/// So many passes take as long as one thread of the CPU takes to count the reads.
constexpr u64 passes_as_slow_as_a_thread = 384;
constexpr u64 most_gaining_threads = 16;

constexpr KmerRange<1> all_keys{{{0}}, {{~u64{0}}}};

}  // namespace

GpuPasses::GpuPasses(std::vector<Gpu> gpus, const KmerJob& job, PackedReads& reads, u64 memory,
                     const cpu::HostWorkspace& host)
    : gpus_(std::move(gpus)),
      job_(job),
      reads_(reads),
      memory_(std::max(memory, least_host_memory)),
      host_(host) {}

void GpuPasses::catch_up() {
  if (capacity_ == 0 && reads_.kmers() >= first_sample_size) start_first_pass();
  if (reads_.blocks() - fed_ >= fewest_fed_blocks) feed();
}

void GpuPasses::finish_feeding() {
  if (capacity_ == 0) start_first_pass();
  feed();
}

bool GpuPasses::is_slower_than_cpu() const {
  const bool fits = !parts_.empty() && parts_.back().cut.range.highest.same_key(all_keys.highest);
  if (fits) return false;
  const std::optional<Trial> trial = run_trial(reads_, job_, {}, host_);
  const double distinct_share = trial ? 1.0 * trial->distinct / trial->kmers : 1;
  const double passes = distinct_share * reads_.kmers() / (table_load * capacity_ * gpus_.size());
  return passes * std::min<u64>(host_.pool.size(), most_gaining_threads) >
         passes_as_slow_as_a_thread;
}

/// Several GPUs share the keys as the first reads suggest.
void GpuPasses::start_first_pass() {
  if (gpus_.size() > 1) sample_ = sample_first_limbs(reads_, job_, first_sample_size, host_);
  start_pass({sample_, all_keys}, divide_up(sample_.size(), gpus_.size()));
}

void GpuPasses::start_pass(Planner planner, u64 share) {
  parts_.clear();
  fed_ = 0;
  for (u64 i = 0; i < gpus_.size() && !planner.done(); ++i) {
    const Planner::Cut cut = planner.next(share);
    parts_.push_back({cut, gpus_[i](job_of(cut.range))});
    planner.pass(cut);
    const u64 capacity = std::max<u64>(parts_.back().builder->capacity(), 1);
    capacity_ = i == 0 ? capacity : std::min(capacity_, capacity);
  }
}

void GpuPasses::feed() {
  std::vector<PackedBlock*> buffers;
  while (fed_ < reads_.blocks() && !parts_.empty()) {
    u64 count = reads_.blocks() - fed_;
    for (buffers.clear(); buffers.size() < parts_.size();) {
      const std::span<PackedBlock> buffer = parts_[buffers.size()].builder->next_buffer();
      if (buffer.empty()) break;
      buffers.push_back(buffer.data());
      count = std::min(count, buffer.size());
    }
    parts_.resize(buffers.size());
    if (parts_.empty()) return;
    host_.pool.for_ranges(count, blocks_per_task, [&](u64 i, u64 end, unsigned /*thread*/) {
      reads_.for_each(fed_ + i, fed_ + end, [&](const PackedBlock& block) {
        for (PackedBlock* const buffer : buffers) buffer[i] = block;
        ++i;
      });
    });
    for (const Part& part : parts_) part.builder->submit(count);
    fed_ += count;
  }
}

/// Returns the number of distinct k-mers.
u64 GpuPasses::drain_part(Part& part, const KmerCounter::Sink& sink) {
  u64 distinct = 0;
  std::exchange(part.builder, nullptr)->drain([&](const KmerBatch& batch) {
    distinct += batch.counts.size();
    sink(batch);
  });
  return distinct;
}

/// Each range spans `share` sampled k-mers. After the first pass every k-mer is taken to be
/// distinct, and later ranges go by what the range before them held.
void GpuPasses::drain(const KmerCounter::Sink& sink) {
  KmerRange<1> rest = all_keys;
  for (Part& part : std::exchange(parts_, {})) {
    if (!part.builder->finish()) break;
    drain_part(part, sink);
    if (part.cut.range.highest.same_key(rest.highest)) return;
    rest.lowest.limbs[0] = part.cut.range.highest.limbs[0] + 1;
  }

  sample_ = sample_first_limbs(reads_, job_, sample_size, host_);
  const double planned = table_load * capacity_;
  double share = planned / reads_.kmers() * sample_.size();
  for (Planner planner(sample_, rest); !planner.done();) {
    const u64 taken = std::min<double>(share, sample_.size());
    start_pass(planner, taken);
    feed();
    u64 counted = 0;
    for (Part& part : std::exchange(parts_, {})) {
      if (!part.builder->finish()) break;
      share =
          (part.cut.sample.size() + 1) * std::min(planned / (drain_part(part, sink) + 1.0), 16.0);
      planner.pass(part.cut);
      ++counted;
    }
    if (counted > 0) continue;
    const Planner::Cut failed = planner.next(taken);
    share = failed.sample.size() / 2.0;
    if (!failed.sample.empty()) continue;
    // Too many share their first limb, which is all that a GPU's range can tell apart.
    count_range_on_cpu(reads_, job_of(failed.range), memory_, host_, sink);
    planner.pass(failed);
  }
}

KmerJob GpuPasses::job_of(const KmerRange<1>& range) const {
  return {job_.k, job_.canonical, range.lowest.limbs[0], range.highest.limbs[0]};
}

}  // namespace lexrow::kmers
