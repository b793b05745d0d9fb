#include "jobs/word_job.hpp"

#include <cmath>
#include <limits>

namespace lexrow::jobs {

Operands WordJob::operands() {
  Operands all{table.bytes_operand(),
               table.offsets_operand(output == Output::offsets ? Access::update : Access::read),
               {"order", Access::write, order, table.count},
               {"sorted_offsets", Access::write, sorted_offsets, table.count + 1},
               Operand("first", Access::write, first, table.count).filled_to(result->distinct),
               Operand("counts", Access::write, counts, table.count).filled_to(result->distinct),
               {"ranks", Access::write, ranks, table.count}};
  if (sorted == table.bytes && table.fixed_width() && table.stride == table.width) {
    all.front().written_through(sorted);
  } else {
    all.emplace_back("sorted", Access::write, sorted, table.size());
  }
  return all;
}

Cost WordJob::cost(InstructionSet /*set*/) const {
  Cost cost = sorting_cost(table.count, table.size());
  if (sorted == table.bytes) cost.gpu_scratch_bytes += table.size();
  return cost;
}

Cost sorting_cost(u64 count, u64 bytes) {
  const bool fits_kernels = count <= std::numeric_limits<u32>::max();
  return {.cpu_seconds = (2 * std::log2(count + 1) * count + 0.13 * bytes) * nanosecond,
          .gpu_seconds = 45 * microsecond + 0.06 * nanosecond * count,
          .gpu_scratch_bytes = fits_kernels ? count * sorting_bytes_per_word : Cost::too_large};
}

}  // namespace lexrow::jobs
