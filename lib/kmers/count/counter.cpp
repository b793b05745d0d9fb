#include "kmers/count/counter.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <lexrow/error.hpp>

#include "base/host_memory.hpp"
#include "kmers/count/on_cpu.hpp"
#include "kmers/count/pass.hpp"
#include "kmers/count_filter.hpp"
#include "kmers/counted_text.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 smallest_shared_copy = 16 << 10;
constexpr u64 largest_shared_copy = 256 << 10;

}  // namespace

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

// A sequence that outruns a buffer goes on in the next, from its last k - 1 bases.
void Counter::add(std::span<const std::string_view> sequences) {
  const CountedText text(sequences, options_.compress_homopolymers, host_.pool);
  for (std::string_view sequence : text.sequences()) {
    while (sequence.size() >= job_.k) {
      if (buffer_.size() - used_ <= job_.k) {
        submit();
        buffer_ = reads_.buffer();
      }
      const u64 size = std::min(sequence.size(), buffer_.size() - used_ - 1);
      append(sequence.substr(0, size));
      sequence.remove_prefix(size - (job_.k - 1));
    }
  }
  make_copies();
}

KmerSummary Counter::finish(const KmerCounter::Sink& sink) {
  // The passes may take all of the host's scratch, so the steps after them have their own.
  base::Scratch scratch(base::make_host_allocator(), 0);
  CountFilter filter(job_.k, {options_.min_count, options_.max_count}, memory_ / 32, scratch,
                     host_.pool);
  const auto pass = [&](const KmerBatch& batch) { filter.pass(batch, sink); };

  submit();
  reads_.drop_buffer();
  if (gpus_ && gpus_->is_slower_than_cpu()) gpus_.reset();
  if (gpus_) {
    gpus_->drain(pass);
  } else {
    count_on_cpu(reads_, job_, filter, memory_, host_, pass);
  }
  return filter.summary();
}

/// Long texts are left for the threads to copy.
void Counter::append(std::string_view text) {
  u8* const to = &buffer_[used_];
  if (text.size() < smallest_shared_copy) {
    std::memcpy(to, text.data(), text.size());
  } else {
    for (u64 i = 0; i < text.size(); i += largest_shared_copy) {
      copies_.push_back({text.substr(i, largest_shared_copy), to + i});
    }
  }
  to[text.size()] = '\n';
  used_ += text.size() + 1;
}

void Counter::make_copies() {
  if (copies_.empty()) return;
  host_.pool.for_each(copies_.size(), [&](u64 i, unsigned /*thread*/) {
    std::memcpy(copies_[i].to, copies_[i].from.data(), copies_[i].from.size());
  });
  copies_.clear();
}

void Counter::submit() {
  make_copies();
  reads_.append(buffer_.first(std::exchange(used_, 0)));
  if (gpus_) gpus_->catch_up();
}

}  // namespace lexrow::kmers
