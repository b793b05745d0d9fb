#include "cli/sort/check.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace lexrow::cli::sort {
namespace {

constexpr u64 batch_bytes_per_thread = u64{1} << 23;
constexpr u64 lines_per_task = u64{1} << 14;

/// Returns the batch's size if every line is in order.
u64 first_disorder(const Batch& batch, const std::optional<std::string>& code_before, Job& job) {
  const auto in_order = [&](std::string_view a, std::string_view b) {
    return job.options.unique ? job.compare(a, b) < 0 : job.compare(a, b) <= 0;
  };
  if (code_before && !in_order(*code_before, batch.code(0))) return 0;
  std::vector<u64> first(job.session.pool.size(), batch.size());
  job.session.pool.for_ranges(batch.size(), lines_per_task, [&](u64 i, u64 end, unsigned thread) {
    while (i < end && (i == 0 || in_order(batch.code(i - 1), batch.code(i)))) ++i;
    if (i < end) first[thread] = std::min(first[thread], i);
  });
  return std::ranges::min(first);
}

void report(const Batch& batch, u64 line, const Job& job) {
  std::string message =
      job.options.settings.files[0] + ':' + std::to_string(batch.position(line) + 1) + ": disorder";
  if (batch.layout().record_size == 0) message.append(": ").append(batch.line(line));
  note(message);
}

}  // namespace

bool check_order(Batch& batch, Job& job) {
  job.session.log.phase("check");
  const Budget budget{std::min(job.memory(), batch_bytes_per_thread * job.session.pool.size())};
  std::optional<std::string> code_before;
  for (;; batch.drop(batch.size())) {
    batch.load(budget, job.session.pool);
    if (batch.size() == 0) return true;
    if (const u64 line = first_disorder(batch, code_before, job); line < batch.size()) {
      if (job.options.task == Task::check) report(batch, line, job);
      return false;
    }
    code_before = batch.code(batch.size() - 1);
  }
}

}  // namespace lexrow::cli::sort
