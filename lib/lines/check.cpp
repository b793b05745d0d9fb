#include "lines/check.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "runs/batch.hpp"

namespace lexrow::lines {
namespace {

constexpr u64 batch_bytes_per_thread = u64{1} << 23;
constexpr u64 lines_per_task = u64{1} << 14;

/// Returns the batch's size if every line is in order.
u64 first_disorder(const runs::Batch& batch, const std::optional<std::string>& code_before,
                   Job& job) {
  const auto in_order = [&](std::string_view a, std::string_view b) {
    return batch.format().compare(a, b) < (job.plan().unique ? 0 : 1);
  };
  if (code_before && !in_order(*code_before, batch.code(0))) return 0;
  std::vector<u64> first(job.pool.size(), batch.size());
  job.pool.for_ranges(batch.size(), lines_per_task, [&](u64 i, u64 end, unsigned thread) {
    while (i < end && (i == 0 || in_order(batch.code(i - 1), batch.code(i)))) ++i;
    if (i < end) first[thread] = std::min(first[thread], i);
  });
  return std::ranges::min(first);
}

}  // namespace

std::optional<Disorder> check_order(runs::Input& input, Job& job) {
  job.observer.on_phase("check");
  if (!job.take_heading(input)) return std::nullopt;
  runs::Batch batch(job.plan().format);
  const runs::Budget budget{std::min(job.memory, batch_bytes_per_thread * job.pool.size())};
  std::optional<std::string> code_before;
  for (bool drained = false; !drained; batch.drop(batch.size())) {
    drained = batch.load(input, budget, job.pool);
    if (batch.size() == 0) break;
    if (const u64 line = first_disorder(batch, code_before, job); line < batch.size()) {
      return Disorder{batch.position(line), std::string(batch.line(line))};
    }
    code_before = batch.code(batch.size() - 1);
  }
  job.check_paths();
  return std::nullopt;
}

}  // namespace lexrow::lines
