// Finds the order of a table, and derives the output that the job asks for.
#include "cuda/words/sort_words.hpp"

#include <limits>

#include <lexrow/error.hpp>

#include "cuda/words/argsort.hpp"
#include "cuda/words/outputs.hpp"
#include "jobs/gather_job.hpp"

namespace lexrow::cuda {
namespace {

using Output = jobs::WordJob::Output;

void write_sorted(const jobs::WordJob& job, const Ranking& ranking, const Workspace& workspace) {
  const auto reversed = workspace.take<u32>(ranking.descending ? ranking.count : 0);
  if (ranking.descending) write_order(ranking, jobs::indices_at(reversed.data()), workspace);
  u32* const order = ranking.descending ? reversed.data() : const_cast<u32*>(ranking.order);

  const bool in_place = job.sorted == job.table.bytes;
  const auto copy = workspace.take<u8>(in_place ? job.table.size() : 0);
  jobs::GatherJob{.table = job.table,
                  .positions = jobs::indices_at(order),
                  .count = ranking.count,
                  .gathered = in_place ? copy.data() : job.sorted,
                  .capacity = job.table.size(),
                  .gathered_offsets = job.sorted_offsets}
      .run(workspace);
  workspace.copy(job.sorted, copy.data(), copy.size());
}

}  // namespace

jobs::WordResult sort_words(const jobs::WordJob& job, const Workspace& workspace) {
  if (job.table.count > std::numeric_limits<u32>::max()) {
    throw Error(ErrorCode::out_of_memory, "one GPU sorts fewer than 2^32 words at a time");
  }
  const Text text = Text::of(job.table);
  const WordList words{.count = static_cast<u32>(job.table.count), .backwards = job.descending};

  const bool directly = job.order && job.order.width == sizeof(u32) && !job.descending;
  const auto own_order = workspace.take<u32>(directly ? 0 : words.count);
  u32* order = directly ? reinterpret_cast<u32*>(job.order.data) : own_order.data();
  jobs::WordResult result;
  const Course course = argsort(text, words, order, workspace);
  result.rounds = course.rounds;

  const Ranking ranking{order, words.count, job.descending, course.marks.data()};
  switch (job.output) {
    case Output::order:
      if (!directly) write_order(ranking, job.order, workspace);
      break;
    case Output::sorted:
      write_sorted(job, ranking, workspace);
      break;
    case Output::offsets:
      permute_offsets(ranking, job.table.offsets, workspace);
      break;
    case Output::counts:
    case Output::ranks:
      result.distinct = write_distinct(text, ranking, job, workspace);
  }
  return result;
}

}  // namespace lexrow::cuda

void lexrow::jobs::WordJob::run(const cuda::Workspace& workspace) const {
  *result = cuda::sort_words(*this, workspace);
}
