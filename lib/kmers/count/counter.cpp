#include "kmers/count/counter.hpp"

#include <algorithm>
#include <utility>

#include <lexrow/error.hpp>

#include "base/host_memory.hpp"
#include "kmers/count/on_cpu.hpp"
#include "kmers/count/pass.hpp"
#include "kmers/count_filter.hpp"
#include "kmers/counted_text.hpp"

namespace lexrow::kmers {

Counter::Counter(const KmerOptions& options, std::vector<Gpu> gpus, const cpu::HostWorkspace& host,
                 u64 memory, const std::string& temporary_directory)
    : options_(options),
      job_{options.k, options.canonical},
      host_(host),
      memory_(std::min<u64>(memory, host.scratch.available())),
      reads_(options.k, memory_ / 2, temporary_directory, host_) {
  use(std::move(gpus));
  if (!gpus_ && pass_capacity(kmer_limbs(job_.k), memory_) < PackedReads::smallest_buffer) {
    throw Error(ErrorCode::out_of_memory, "the memory limit is too small to count k-mers");
  }
}

void Counter::use(std::vector<Gpu> gpus) {
  if (!gpus.empty()) gpus_.emplace(std::move(gpus), job_, reads_, memory_, host_);
}

void Counter::add(std::span<const std::string_view> sequences) {
  const CountedText text(sequences, options_.compress_homopolymers, host_.pool);
  reads_.add(text.sequences());
  if (gpus_) gpus_->catch_up();
}

KmerSummary Counter::finish(const KmerCounter::Sink& sink) {
  // The passes may take all of the host's scratch, so the steps after them have their own.
  base::Scratch scratch(base::make_host_allocator(), 0);
  CountFilter filter(job_.k, {options_.min_count, options_.max_count}, memory_ / 32, scratch,
                     host_.pool);
  const auto pass = [&](const KmerBatch& batch) { filter.pass(batch, sink); };

  reads_.close();
  if (reads_.kmers() == 0) return filter.summary();
  if (gpus_) gpus_->finish_feeding();
  if (gpus_ && gpus_->is_slower_than_cpu()) gpus_.reset();
  if (gpus_) {
    gpus_->drain(pass);
  } else {
    count_on_cpu(reads_, job_, filter, memory_, host_, pass);
  }
  return filter.summary();
}

}  // namespace lexrow::kmers
