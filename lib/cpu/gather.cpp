// A gather is bound by cache misses, so each loop asks for its words well before it copies them.
#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "cpu/workspace.hpp"
#include "jobs/gather_job.hpp"

namespace lexrow {
namespace {

using jobs::GatherJob;

constexpr u64 task_bytes = 1 << 18;
constexpr u64 strings_per_task = 1 << 14;
constexpr u64 ahead = 16;

/// A `Width` other than 0 lets the compiler copy a number by one instruction.
template <u64 Width>
void gather_words(const GatherJob job, u64 begin, u64 end) {
  const u64 width = Width == 0 ? job.table.width : Width;
  for (u64 i = begin; i < end; ++i) {
    const u8* const later = job.table[job.positions[std::min(i + ahead, end - 1)]].bytes;
    __builtin_prefetch(later);
    if (Width == 0) __builtin_prefetch(later + width - 1);
    std::memcpy(job.gathered + i * width, job.table[job.positions[i]].bytes, width);
  }
}

auto choose_word_gather(u64 width) {
  switch (width) {
    case 1:
      return gather_words<1>;
    case 2:
      return gather_words<2>;
    case 4:
      return gather_words<4>;
    case 8:
      return gather_words<8>;
    default:
      return gather_words<0>;
  }
}

/// Notes where each string starts, and its size in place of the offset of its end. Returns the sum.
u64 measure_strings(const GatherJob job, u64 begin, u64 end, u64* starts) {
  const jobs::Indices offsets = job.table.offsets;
  u64 total = 0;
  for (u64 i = begin; i < end; ++i) {
    __builtin_prefetch((offsets + job.positions[std::min(i + ahead, end - 1)]).data);
    starts[i] = offsets[job.positions[i]];
    const u64 size = offsets[job.positions[i] + 1] - starts[i];
    job.gathered_offsets.set(i + 1, size);
    total += size;
  }
  return total;
}

void copy_strings(const GatherJob job, u64 begin, u64 end, const u64* starts, u64 written) {
  for (u64 i = begin; i < end; ++i) {
    __builtin_prefetch(job.table.bytes + starts[std::min(i + ahead, end - 1)]);
    const u64 size = job.gathered_offsets[i + 1];
    std::copy_n(job.table.bytes + starts[i], size, job.gathered + written);
    job.gathered_offsets.set(i + 1, written += size);
  }
}

void gather_strings(const GatherJob& job, const cpu::HostWorkspace& workspace) {
  const auto starts = workspace.scratch.take<u64>(job.count);
  std::vector<u64> task_starts(divide_up(job.count, strings_per_task) + 1);
  workspace.pool.for_ranges(job.count, strings_per_task, [&](u64 begin, u64 end, unsigned) {
    task_starts[begin / strings_per_task + 1] = measure_strings(job, begin, end, starts.data());
  });
  std::partial_sum(task_starts.begin(), task_starts.end(), task_starts.begin());
  job.set_size(task_starts.back());

  job.gathered_offsets.set(0, 0);
  workspace.pool.for_ranges(job.count, strings_per_task, [&](u64 begin, u64 end, unsigned) {
    copy_strings(job, begin, end, starts.data(), task_starts[begin / strings_per_task]);
  });
}

}  // namespace

void GatherJob::run(const cpu::HostWorkspace& workspace) const {
  if (!table.fixed_width()) return gather_strings(*this, workspace);
  set_size(count * table.width);
  const auto gather = choose_word_gather(table.width);
  workspace.pool.for_ranges(count, divide_up(task_bytes, table.width),
                            [&](u64 begin, u64 end, unsigned) { gather(*this, begin, end); });
}

}  // namespace lexrow
