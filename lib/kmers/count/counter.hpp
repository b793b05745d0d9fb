#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/kmers.hpp>

#include "kmers/count/on_gpus.hpp"
#include "kmers/runs.hpp"

namespace lexrow::kmers {

/// One table, from its first sequence to its last batch. It packs the text and keeps it, so that
/// ranges of keys can be cut to a sample of all of it. Text that would take too many passes is
/// counted in stretches, whose tables are spilled and merged.
class Counter {
 public:
  /// With no GPUs it counts on the CPU. It takes `memory` bytes of the host.
  Counter(const KmerOptions& options, std::vector<Gpu> gpus, const cpu::HostWorkspace& host,
          u64 memory, const std::string& temporary_directory);
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;

  void add(std::span<const std::string_view> sequences);
  KmerSummary finish(const KmerCounter::Sink& sink);

 private:
  struct Copy {
    std::string_view from;
    u8* to;
  };

  void append(std::string_view text);
  void make_copies();
  void submit();
  void next_buffer();
  void drain(const KmerCounter::Sink& sink);
  void spill_run();

  KmerOptions options_;
  KmerJob job_;
  cpu::HostWorkspace host_;
  u64 memory_;
  std::string directory_;
  PackedReads reads_;
  std::optional<GpuPasses> gpus_;
  std::span<u8> buffer_;
  u64 used_ = 0;
  std::vector<Copy> copies_;
  std::unique_ptr<KmerSpill> spill_;
};

}  // namespace lexrow::kmers
