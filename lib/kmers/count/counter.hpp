#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/kmers.hpp>

#include "kmers/count/on_gpus.hpp"

namespace lexrow::kmers {

/// One table, from its first sequence to its last batch. It packs the text and keeps it, so that
/// ranges of keys can be cut to a sample of all of it. Text that would take the GPUs too many
/// passes goes to the CPU after all.
class Counter {
 public:
  /// With no GPUs it counts on the CPU. It takes `memory` bytes of the host.
  Counter(const KmerOptions& options, std::vector<Gpu> gpus, const cpu::HostWorkspace& host,
          u64 memory, const std::string& temporary_directory);
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;

  /// Gives a counter without GPUs some, which catch up with the text so far.
  void use(std::vector<Gpu> gpus);

  void add(std::span<const std::string_view> sequences);
  KmerSummary finish(const KmerCounter::Sink& sink);

  [[nodiscard]] bool on_gpus() const { return gpus_.has_value(); }

 private:
  KmerOptions options_;
  KmerJob job_;
  cpu::HostWorkspace host_;
  u64 memory_;
  PackedReads reads_;
  std::optional<GpuPasses> gpus_;
};

}  // namespace lexrow::kmers
