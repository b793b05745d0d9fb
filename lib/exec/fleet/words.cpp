// A table that is too large for one engine, or is to be shared among several, goes by key range.
#include <algorithm>

#include "cpu/words/sort_words.hpp"
#include "exec/fleet/fleet.hpp"
#include "exec/fleet/key_ranges.hpp"
#include "jobs/column.hpp"
#include "jobs/gather_job.hpp"

namespace lexrow::exec {
namespace {

constexpr u64 grain = 1 << 14;

/// A part takes this besides its bytes: its offsets, its order and the sort's scratch.
constexpr u64 weight_per_word = sizeof(u64) + sizeof(u32) + jobs::sorting_bytes_per_word;

/// Keeps a part's positions within 32 bits.
constexpr u64 heaviest_part = weight_per_word << 31;

struct WordItems {
  const jobs::Table& table;
  bool descending;

  [[nodiscard]] int compare(u64 a, u64 b) const {
    return (descending ? -1 : 1) * compare_words(table, a, table, b);
  }
  [[nodiscard]] u64 weight(u64 i) const {
    return table[i].size + table.terminator_size + weight_per_word;
  }
};

/// Returns the rounds that it took.
unsigned sort_range(const WordItems& words, const KeyRange& range, jobs::Indices order,
                    jobs::Engine& engine, const cpu::HostWorkspace& host) {
  const u64 count = range.members.size();
  if (count == 1) {  // It may be larger than the engine's memory.
    order.set(range.first_rank, range.members[0]);
    return 0;
  }
  const jobs::Gathered part(words.table, jobs::indices_at(range.members.data()), count,
                            range.weight - count * weight_per_word, host);
  const auto ranks = host.scratch.take<u32>(count);
  jobs::WordResult result;
  jobs::JobOf job(jobs::WordJob{.table = part.table(),
                                .descending = words.descending,
                                .order = jobs::indices_at(ranks.data()),
                                .result = &result});
  engine.run(job);
  host.pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) order.set(range.first_rank + i, range.members[ranks[i]]);
  });
  return result.rounds;
}

void mark_repeats(const WordItems& words, const cpu::Order& order, base::ThreadPool& pool) {
  pool.for_ranges(words.table.count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) {
      order.repeats[i] = i > 0 && words.compare(order.indices[i - 1], order.indices[i]) == 0;
    }
  });
}

}  // namespace

void Fleet::sort_words(const jobs::WordJob& job, u64 parts, u64 limit) {
  const WordItems words{job.table, job.descending};
  const u64 weight = job.table.size() + job.table.count * weight_per_word;
  *job.result = cpu::write_outputs(job, host_, [&](const cpu::Order& order) {
    const KeyRanges ranges(words, job.table.count, weight, parts, std::min(limit, heaviest_part),
                           host_);
    std::vector<unsigned> rounds(ranges.ranges().size());
    deal(rounds.size(), [&](u64 part, Worker& worker) {
      rounds[part] = sort_range(words, ranges.ranges()[part], order.indices, *worker.engine,
                                {*worker.pool, host_scratch_, host_.instruction_set});
    });
    if (order.repeats != nullptr) mark_repeats(words, order, host_.pool);
    return std::ranges::max(rounds);
  });
}

}  // namespace lexrow::exec
