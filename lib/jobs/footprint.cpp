#include "jobs/footprint.hpp"

#include <algorithm>

namespace lexrow::jobs {

u64 footprint(Job& job) {
  u64 bytes = job.cost(InstructionSet::portable).gpu_scratch_bytes;
  for (const Operand& operand : job.operands()) bytes += operand.area().bytes();
  return bytes;
}

std::vector<RowBlock> plan_blocks(const Job& job, u64 target) {
  std::vector<RowBlock> blocks;
  for (u64 first = 0, rows = job.rows(); first < job.rows(); first += rows) {
    const auto footprint_of = [&](u64 count) { return footprint(*job.slice(first, count)); };
    u64 fitting = 1;
    u64 too_many = job.rows() - first + 1;
    const auto probe = [&](u64 count) {
      if (count <= fitting || count >= too_many) return;
      (footprint_of(count) <= target ? fitting : too_many) = count;
    };
    // The blocks of a matrix are equally long, so try the last length before a binary search.
    probe(rows);
    probe(rows + 1);
    while (too_many - fitting > 1) probe(fitting + (too_many - fitting) / 2);
    rows = fitting;
    blocks.push_back({first, rows, footprint_of(rows)});
  }
  return blocks;
}

}  // namespace lexrow::jobs
