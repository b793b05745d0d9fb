// Each thread fills one aligned vector of the output, so long and short words cost the same a byte.
#include <algorithm>

#include <cub/device/device_scan.cuh>

#include "cuda/launch.cuh"
#include "cuda/words/vector.cuh"
#include "jobs/gather_job.hpp"

namespace lexrow::cuda {
namespace {

/// `starts` has the offset of each string in the output, and is null for words of one width.
__global__ void gather_kernel(Text text, jobs::Indices positions, u64 count, const u64* starts,
                              u8* gathered, u64 total, u32 skew) {
  const u64 vector_begin = thread_index() * vector_size;
  const u64 begin = max(vector_begin, u64{skew}) - skew;
  const u64 end = min(vector_begin + vector_size - skew, total);
  if (begin >= end) return;

  // 1. Find the word that holds the vector's first byte.
  u64 i = starts ? last_start_up_to(starts, count, begin) : begin / text.table.width;
  u64 at = begin - (starts ? starts[i] : i * text.table.width);

  // 2. Take bytes from it and from the words after it. A search skips any run of empty strings.
  const u32 size = end - begin;
  __uint128_t bytes = 0;
  for (u64 filled = 0; filled < size; at = 0) {
    const jobs::Word word = text[positions[i]];
    const Vector vector = load_vector(text, word, at);
    bytes |= (__uint128_t{vector.back} << 64 | vector.front) << 8 * filled;
    filled += word.size - at;
    i = word.size == 0 ? last_start_up_to(starts, count, begin + filled) : i + 1;
  }

  // 3. Only the two ends of the output are less than a whole vector.
  if (size == vector_size) {
    *reinterpret_cast<__uint128_t*>(gathered + begin) = bytes;
  } else {
    for (u32 byte = 0; byte < size; ++byte) gathered[begin + byte] = bytes >> 8 * byte;
  }
}

/// The `count + 1` offsets of the strings in the output.
Buffer<u64> sum_sizes(const jobs::Table& table, jobs::Indices positions, u64 count,
                      const Workspace& workspace) {
  Buffer<u64> buffer = workspace.take<u64>(count + 1);
  u64* const starts = buffer.data();
  for_each(workspace, count + 1,
           [=] __device__(u64 i) { starts[i] = i == 0 ? 0 : table[positions[i - 1]].size; });
  // Each part starts with the last sum of the one before.
  for (u64 first = 0; first < count; first += most_for_cub) {
    const int size = std::min(most_for_cub, count - first) + 1;
    run_cub(workspace, [&](void* storage, std::size_t& bytes) {
      return cub::DeviceScan::InclusiveSum(storage, bytes, starts + first, starts + first, size,
                                           workspace.stream);
    });
  }
  return buffer;
}

void gather(const jobs::GatherJob& job, const Workspace& workspace) {
  jobs::Table table = job.table;
  table.terminator_size = 0;  // They go along.
  Buffer<u64> buffer;
  if (!table.fixed_width()) buffer = sum_sizes(table, job.positions, job.count, workspace);
  const u64* const starts = buffer.data();
  const u64 total = starts ? workspace.fetch(starts + job.count) : job.count * table.width;
  job.set_size(total);

  const jobs::Indices offsets = job.gathered_offsets;
  for_each(workspace, buffer.size(), [=] __device__(u64 i) { offsets.set(i, starts[i]); });
  if (total == 0) return;
  const u32 skew = reinterpret_cast<std::uintptr_t>(job.gathered) % vector_size;
  launch(workspace, gather_kernel, grid_for(divide_up(skew + total, vector_size)), Text::of(table),
         job.positions, job.count, starts, job.gathered, total, skew);
}

}  // namespace
}  // namespace lexrow::cuda

void lexrow::jobs::GatherJob::run(const cuda::Workspace& workspace) const {
  cuda::gather(*this, workspace);
}
