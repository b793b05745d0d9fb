// Picks strings out of Arrow's layout. Arrow's own `take` waits for each cache miss in turn on one
// thread, which costs more than the sort that found the positions.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

#include "core/thread_pool.hpp"
#include "python/bindings.hpp"

namespace lexrow::python {
namespace {

constexpr u64 strings_per_task = 1 << 15;
constexpr u64 prefetch_distance = 16;

/// No position occurs twice, so the result fits wherever the input does.
template <class Offset>
void gather(const Vector<const u8>& bytes, const Vector<const Offset>& offsets,
            const Vector<const std::int64_t>& positions, const Vector<u8>& out_bytes,
            const Vector<Offset>& out_offsets, unsigned threads) {
  const u64 count = positions.size();
  const std::int64_t* position = positions.data();
  const Offset* offset = offsets.data();
  Offset* ends = out_offsets.data() + 1;
  const auto starts = std::make_unique_for_overwrite<Offset[]>(count);
  std::vector<u64> task_starts(divide_up(count, strings_per_task) + 1);
  core::ThreadPool pool(count > strings_per_task ? threads : 1);

  // Until the copy, `ends` holds the lengths.
  pool.for_ranges(count, strings_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    u64 total = 0;
    for (u64 i = begin; i < end; ++i) {
      __builtin_prefetch(offset + position[std::min(i + prefetch_distance, end - 1)]);
      starts[i] = offset[position[i]];
      total += ends[i] = offset[position[i] + 1] - starts[i];
    }
    task_starts[begin / strings_per_task + 1] = total;
  });
  std::partial_sum(task_starts.begin(), task_starts.end(), task_starts.begin());

  out_offsets(0) = 0;
  pool.for_ranges(count, strings_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    u64 written = task_starts[begin / strings_per_task];
    for (u64 i = begin; i < end; ++i) {
      __builtin_prefetch(bytes.data() + starts[std::min(i + prefetch_distance, end - 1)]);
      std::memcpy(out_bytes.data() + written, bytes.data() + starts[i], ends[i]);
      ends[i] = written += ends[i];
    }
  });
}

}  // namespace

void bind_gather(nb::module_& module) {
  module.def("gather", gather<std::int32_t>, WithoutGil());
  module.def("gather", gather<std::int64_t>, WithoutGil());
}

}  // namespace lexrow::python
