#include <algorithm>
#include <string>
#include <vector>

#include "base/failure.hpp"
#include "cpu/workspace.hpp"
#include "jobs/offsets_job.hpp"

namespace lexrow {
namespace {

constexpr u64 grain = 1 << 18;

[[noreturn]] void reject_entry(std::string_view noun, u64 i, const char* problem) {
  reject(std::string(noun) + ' ' + std::to_string(i) + problem);
}

void check_at_most(const jobs::OffsetsJob job, u64 begin, u64 end) {
  for (u64 i = begin; i < end; ++i) {
    if (job.entries[i] > job.limit) reject_entry(job.noun, i, " points outside the table");
  }
}

void report_first_fault(const jobs::OffsetsJob& job, u64 begin, u64 end) {
  for (u64 i = begin; i < end; ++i) {
    const u64 offset = job.entries[i];
    if (offset > job.limit) reject_entry(job.noun, i, " is negative or too large");
    if (i == 0) continue;
    const u64 before = job.entries[i - 1];
    if (offset < before) reject_entry(job.noun, i, " is below the one before it");
    if (offset - before < job.least_gap) {
      reject_entry("string", i - 1, " is shorter than its terminator");
    }
  }
}

/// Returns the largest gap that ends at one of the entries. The loop has no branch, so that it
/// vectorises, and only a fault is looked for one entry at a time.
template <class Offset>
u64 check_rising(const jobs::OffsetsJob& job, u64 begin, u64 end) {
  const u8* const entries = job.entries.data;
  Offset falls = 0;
  Offset smallest_gap = ~Offset{0};
  Offset largest_gap = 0;
  for (u64 i = std::max<u64>(begin, 1); i < end; ++i) {
    const auto before = jobs::load<Offset>(entries, i - 1);
    const auto offset = jobs::load<Offset>(entries, i);
    falls |= offset < before;
    smallest_gap = std::min<Offset>(smallest_gap, offset - before);
    largest_gap = std::max<Offset>(largest_gap, offset - before);
  }
  if (falls != 0 || smallest_gap < job.least_gap || job.entries[end - 1] > job.limit) {
    report_first_fault(job, begin, end);
  }
  return largest_gap;
}

}  // namespace

void jobs::OffsetsJob::run(const cpu::HostWorkspace& workspace) const {
  std::vector<u64> largest_gaps(divide_up(count, grain));
  workspace.pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    if (range == nullptr) return check_at_most(*this, begin, end);
    largest_gaps[begin / grain] =
        (entries.width == 4 ? check_rising<u32> : check_rising<u64>)(*this, begin, end);
  });
  if (range != nullptr) *range = {entries[0], entries[count - 1], std::ranges::max(largest_gaps)};
}

}  // namespace lexrow
