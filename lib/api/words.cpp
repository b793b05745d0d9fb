#include <algorithm>

#include <lexrow/columns.hpp>
#include <lexrow/words.hpp>

#include "api/checks.hpp"
#include "exec/context_state.hpp"
#include "exec/execute.hpp"
#include "jobs/word_job.hpp"

namespace lexrow {
namespace {

using jobs::WordJob;
using Output = WordJob::Output;

template <class View>
WordJob make_job(Context& context, const View& view, Output output, const WordOptions& options) {
  require(options.top >= view.count, "`top` applies only to an argsort");
  return {.table = api::checked_table(context, view),
          .memory = view.memory,
          .descending = options.descending,
          .output = output};
}

/// Returns the number of distinct words, if the job finds it.
u64 run(Context& context, WordJob job) {
  unsigned& rounds = detail::ContextState::of(context).rounds();
  if (job.table.count == 0) return 0;
  jobs::WordResult result;
  job.result = &result;
  exec::execute(context, job);
  rounds = result.rounds;
  return result.distinct;
}

template <class View>
void run_argsort(Context& context, const View& view, Array order, const WordOptions& options) {
  if (options.top < view.count) {
    return allocating([&] { argsort_table(context, {Column{view}}, order, options); });
  }
  WordJob job = make_job(context, view, Output::order, options);
  job.order = api::checked_order(order, view.count, view.count, "order");
  run(context, job);
}

template <class View>
u64 run_count_distinct(Context& context, const View& view, Array first, Array counts,
                       const WordOptions& options) {
  WordJob job = make_job(context, view, Output::counts, options);
  job.first = api::checked_order(first, view.count, view.count, "first");
  job.counts = api::checked_output_indices(counts, view.count, view.count, "counts");
  return run(context, job);
}

}  // namespace

void argsort(Context& context, const Words& words, Array order, const WordOptions& options) {
  run_argsort(context, words, order, options);
}

void argsort(Context& context, const Strings& strings, Array order, const WordOptions& options) {
  run_argsort(context, strings, order, options);
}

void sort(Context& context, const Words& words, void* sorted, const WordOptions& options) {
  WordJob job = make_job(context, words, Output::sorted, options);
  job.sorted = api::checked_output({sorted, Type::uint8}, job.table.size(), "sorted");
  run(context, job);
}

void sort_strings(Context& context, const Strings& strings, void* sorted, Array sorted_offsets,
                  const WordOptions& options) {
  WordJob job = make_job(context, strings, Output::sorted, options);
  if (strings.count == 0) {  // The one offset is still written.
    gather(context, strings, {}, 0, sorted, 0, sorted_offsets);
    return;
  }
  const u64 size = job.table.size();
  job.sorted = api::checked_output({sorted, Type::uint8}, size, "sorted");
  job.sorted_offsets =
      api::checked_output_indices(sorted_offsets, strings.count + 1, size, "sorted_offsets");
  run(context, job);
}

void sort_offsets(Context& context, const Words& words, Array offsets, const WordOptions& options) {
  WordJob job = make_job(context, words, Output::offsets, options);
  job.table.layout = jobs::Table::Layout::indirect;
  job.table.offsets = api::checked_output_indices(offsets, words.count, 0, "offsets");
  const u64 limit = std::min(job.table.extent() - words.width, api::largest_offset(offsets.type()));
  exec::check_at_most(context, words.memory, job.table.offsets, words.count, limit, "offset");
  run(context, job);
}

std::size_t count_distinct(Context& context, const Words& words, Array first, Array counts,
                           const WordOptions& options) {
  return run_count_distinct(context, words, first, counts, options);
}

std::size_t count_distinct(Context& context, const Strings& strings, Array first, Array counts,
                           const WordOptions& options) {
  return run_count_distinct(context, strings, first, counts, options);
}

}  // namespace lexrow
