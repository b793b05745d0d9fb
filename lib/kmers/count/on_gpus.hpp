#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "kmers/count/packed_reads.hpp"
#include "kmers/count/ranges.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::kmers {

/// Starts a table on one GPU.
using Gpu = std::function<std::unique_ptr<KmerTableBuilder>(const KmerJob&)>;

/// Every GPU reads all the text, and counts one range of keys. The first pass keeps up with the
/// reads as they are packed. If a table overflows, they are read again for each further set of
/// ranges.
class GpuPasses {
 public:
  /// It takes `memory` bytes of the host, the reads among them, for a range that no GPU can hold.
  GpuPasses(std::vector<Gpu> gpus, const KmerJob& job, PackedReads& reads, u64 memory,
            const cpu::HostWorkspace& host);

  /// Submits what has been added to the reads, once that is enough. It may return before the work
  /// is done.
  void catch_up();

  /// Submits the rest of the reads, which are closed and hold a k-mer. The calls below follow it.
  void finish_feeding();

  /// Whether the table has overflowed, and would take so many passes that the CPU ends sooner.
  [[nodiscard]] bool is_slower_than_cpu() const;

  /// Passes on the table of the reads. It comes last.
  void drain(const KmerCounter::Sink& sink);

 private:
  using Planner = RangePlanner<1>;

  struct Part {
    Planner::Cut cut;
    std::unique_ptr<KmerTableBuilder> builder;
  };

  void start_first_pass();
  void start_pass(Planner planner, u64 share);
  void feed();
  static u64 drain_part(Part& part, const KmerCounter::Sink& sink);
  [[nodiscard]] KmerJob job_of(const KmerRange<1>& range) const;

  std::vector<Gpu> gpus_;
  KmerJob job_;
  PackedReads& reads_;
  u64 memory_;
  const cpu::HostWorkspace& host_;
  std::vector<Planner::Key> sample_;
  std::vector<Part> parts_;  // Of the current pass, up to the first that has overflowed.
  u64 fed_ = 0;              // The blocks that they have.
  u64 capacity_ = 0;         // Of the smallest table. 0 until the first pass starts.
};

}  // namespace lexrow::kmers
