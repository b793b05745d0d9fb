#include <algorithm>

#include <lexrow/words.hpp>

#include "api/checks.hpp"
#include "exec/execute.hpp"
#include "jobs/gather_job.hpp"

namespace lexrow {
namespace {

template <class View>
jobs::GatherJob make_job(Context& context, const View& view, Array positions, u64 count,
                         void* gathered, u64 capacity) {
  return {.table = api::checked_table(context, view),
          .memory = view.memory,
          .positions = api::checked_positions(context, view.memory, positions, count, view.count,
                                              "positions"),
          .count = count,
          .gathered = api::checked_output({gathered, Type::uint8}, capacity, "gathered"),
          .capacity = capacity};
}

u64 run(Context& context, jobs::GatherJob job) {
  u64 size = 0;
  job.size = &size;
  exec::execute(context, job);
  return size;
}

}  // namespace

void gather(Context& context, const Words& words, Array positions, std::size_t count,
            void* gathered) {
  const u64 size = api::checked_extent(count, words.width, words.width, "gathered");
  const jobs::GatherJob job = make_job(context, words, positions, count, gathered, size);
  if (count > 0) run(context, job);
}

std::size_t gather(Context& context, const Strings& strings, Array positions, std::size_t count,
                   void* gathered, std::size_t capacity, Array gathered_offsets) {
  jobs::GatherJob job = make_job(context, strings, positions, count, gathered, capacity);
  job.gathered_offsets =
      api::checked_output_indices(gathered_offsets, count + 1, 0, "gathered_offsets");
  job.capacity = std::min(capacity, api::largest_offset(gathered_offsets.type()));
  return run(context, job);
}

}  // namespace lexrow
