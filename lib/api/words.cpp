#include <algorithm>

#include <lexrow/words.hpp>

#include "api/checks.hpp"
#include "api/context_state.hpp"
#include "api/cost_model.hpp"
#include "core/word_job.hpp"

namespace lexrow {
namespace {

using core::WordJob;
using detail::ContextState;
using Layout = core::Table::Layout;

WordJob make_job(const Words& words, const WordOptions& options) {
  const u64 stride = words.stride == 0 ? words.width : words.stride;
  api::require(words.width > 0 || words.count == 0, "the width of the words is 0");
  const u64 extent = api::checked_extent(words.count, words.width, stride, "words");
  return {.table = {.bytes = api::checked_input({words.bytes, Type::uint8}, extent, "bytes"),
                    .count = words.count,
                    .width = words.width,
                    .stride = stride},
          .memory = words.memory,
          .descending = options.descending};
}

WordJob make_job(Context& context, const Strings& strings, const WordOptions& options) {
  if (strings.count == 0) return {};
  const u64 entries = api::checked_extent(strings.count, 2, 1, "strings");
  const core::Indices offsets = api::checked_input_indices(strings.offsets, entries, "offsets");
  if (strings.memory == Memory::host) {
    api::check_rising(strings.offsets, strings.count, strings.terminator_size,
                      ContextState::of(context).pool());
    api::checked_input({strings.bytes, Type::uint8}, offsets[strings.count], "bytes");
  }
  return {.table = {.layout = Layout::strings,
                    .bytes = static_cast<const u8*>(strings.bytes),
                    .count = strings.count,
                    .offsets = offsets,
                    .offset_limit = strings.bytes ? api::largest_offset(strings.offsets.type()) : 0,
                    .terminator_size = strings.terminator_size},
          .memory = strings.memory,
          .descending = options.descending};
}

/// The bytes of the table, as far as the host can tell.
api::Region table_region(const WordJob& job) {
  const core::Table& table = job.table;
  if (table.fixed_width()) return {table.bytes, table.extent(), "bytes"};
  if (job.memory == Memory::device) return {nullptr, 0, "bytes"};
  return {table.bytes + table.offsets[0], table.offsets[table.count] - table.offsets[0], "bytes"};
}

void check_outputs_disjoint(const WordJob& job) {
  const core::Table& table = job.table;
  const bool in_place = job.sorted == table.bytes && table.stride == table.width;
  const u64 offsets = table.count + (table.fixed_width() ? 0 : 1);
  api::check_disjoint({table_region(job),
                       {table.offsets.data, offsets * table.offsets.width, "offsets"},
                       {job.sorted, in_place ? 0 : table.count * table.width, "sorted"},
                       {job.order.data, table.count * job.order.width, "order"},
                       {job.first.data, table.count * job.first.width, "first"},
                       {job.counts.data, table.count * job.counts.width, "counts"}});
}

u64 run(Context& context, const WordJob& job) {
  ContextState& state = ContextState::of(context);
  if (job.table.count == 0) return 0;
  check_outputs_disjoint(job);
  core::WordResult result;
  state.run(api::describe(job, state.options(), state.pool().size()),
            [&](core::Engine& engine) { result = engine.sort_words(job); });
  state.rounds() = result.rounds;
  return result.distinct;
}

u64 last_position(const WordJob& job) { return std::max<u64>(job.table.count, 1) - 1; }

void run_argsort(Context& context, WordJob job, Array order) {
  job.order = api::checked_output_indices(order, job.table.count, last_position(job), "order");
  run(context, job);
}

u64 run_count_distinct(Context& context, WordJob job, Array first, Array counts) {
  job.first = api::checked_output_indices(first, job.table.count, last_position(job), "first");
  job.counts = api::checked_output_indices(counts, job.table.count, job.table.count, "counts");
  return run(context, job);
}

}  // namespace

void argsort(Context& context, const Words& words, Array order, const WordOptions& options) {
  run_argsort(context, make_job(words, options), order);
}

void argsort(Context& context, const Strings& strings, Array order, const WordOptions& options) {
  run_argsort(context, make_job(context, strings, options), order);
}

void sort(Context& context, const Words& words, void* sorted, const WordOptions& options) {
  WordJob job = make_job(words, options);
  job.sorted = api::checked_output({sorted, Type::uint8}, words.count * words.width, "sorted");
  run(context, job);
}

void sort_offsets(Context& context, const Words& words, Array offsets, const WordOptions& options) {
  WordJob job = make_job(words, options);
  job.table.layout = Layout::indirect;
  job.table.offsets = api::checked_output_indices(offsets, words.count, 0, "offsets");
  job.table.offset_limit =
      std::min(job.table.extent() - words.width, api::largest_offset(offsets.type()));
  if (words.memory == Memory::host) {
    api::check_at_most(job.table.offsets, words.count, job.table.offset_limit,
                       ContextState::of(context).pool());
  }
  run(context, job);
}

std::size_t count_distinct(Context& context, const Words& words, Array first, Array counts,
                           const WordOptions& options) {
  return run_count_distinct(context, make_job(words, options), first, counts);
}

std::size_t count_distinct(Context& context, const Strings& strings, Array first, Array counts,
                           const WordOptions& options) {
  return run_count_distinct(context, make_job(context, strings, options), first, counts);
}

}  // namespace lexrow
