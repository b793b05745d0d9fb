// Derives each kind of output from the order.
#include "cpu/words/sort_words.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "cpu/primitives.hpp"
#include "cpu/words/chunks.hpp"
#include "cpu/words/condense.hpp"
#include "cpu/words/msd_radix.hpp"
#include "jobs/column.hpp"
#include "jobs/gather_job.hpp"

namespace lexrow::cpu {
namespace {

using Output = jobs::WordJob::Output;

void gather(const jobs::Table& table, jobs::Indices order, u8* sorted, jobs::Indices sorted_offsets,
            const HostWorkspace& workspace) {
  jobs::GatherJob{.table = table,
                  .positions = order,
                  .count = table.count,
                  .gathered = sorted,
                  .capacity = table.size(),
                  .gathered_offsets = sorted_offsets}
      .run(workspace);
}

void permute(u8* items, u64 width, jobs::Indices order, u64 count, const HostWorkspace& workspace) {
  constexpr u64 task_bytes = 1 << 18;
  const base::Buffer<u8> copy = workspace.scratch.take<u8>(count * width);
  workspace.pool.for_ranges(copy.size(), task_bytes, [&](u64 begin, u64 end, unsigned) {
    std::memcpy(&copy[begin], items + begin, end - begin);
  });
  // Half gathered, the items would hold some twice and others not at all.
  const base::ThreadPool::Uncancellable whole(workspace.pool);
  gather({.bytes = copy.data(), .count = count, .width = width, .stride = width}, order, items, {},
         workspace);
}

/// Writes the order of a table that is sorted already. It gives up at the first word that is not.
bool order_as_it_stands(const jobs::WordJob& job, const Order& order,
                        const HostWorkspace& workspace) {
  const jobs::Table table = job.table;
  // A memory limit that refuses a table should do so whatever the order of its words.
  if (workspace.scratch.available() / sizeof(KeyPointerPair) < table.count) return false;
  const int direction = job.descending ? -1 : 1;
  const auto is_out_of_order = [=](u64 i) {
    prefetch_ahead(table, i);
    const int step = i == 0 ? -1 : direction * compare_words(table, i - 1, table, i);
    if (order.repeats != nullptr) order.repeats[i] = step == 0;
    order.indices.set(i, i);
    return step > 0;
  };
  return Primitives{workspace}.find_first(table.count, is_out_of_order) == table.count;
}

/// Writes `first` for each distinct word, and calls `visit(rank, begin, end)` with the places that
/// it has in the order. Returns the number of distinct words.
template <class Visit>
u64 for_each_distinct(const jobs::WordJob& job, const Order& order, u64 count,
                      base::ThreadPool& pool, const Visit& visit) {
  constexpr u64 grain = 1 << 16;
  const u8* const repeats = order.repeats;
  std::vector<u64> distinct_before(divide_up(count, grain) + 1);
  pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned) {
    distinct_before[begin / grain + 1] = std::count(repeats + begin, repeats + end, 0);
  });
  std::partial_sum(distinct_before.begin(), distinct_before.end(), distinct_before.begin());

  // A task writes the words that first occur in its range, however far their repeats reach.
  pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned) {
    const auto next_distinct = [&](u64 from) -> u64 {
      if (from == count || repeats[from] == 0) return from;
      const void* const found = std::memchr(repeats + from, 0, count - from);
      return found == nullptr ? count : static_cast<const u8*>(found) - repeats;
    };
    u64 place = std::find(repeats + begin, repeats + end, 0) - repeats;
    for (u64 i = distinct_before[begin / grain]; place < end; ++i) {
      const u64 next = next_distinct(place + 1);
      if (job.first) job.first.set(i, order.indices[place]);
      visit(i, place, next);
      place = next;
    }
  });
  return distinct_before.back();
}

/// Sorts only the words that stand for the others.
jobs::WordResult sort_condensed(const jobs::WordJob& job, const HostWorkspace& workspace) {
  const bool ranked = job.output == Output::ranks;
  const Condensed words = condense(job.table, ranked, workspace);
  const base::Buffer<u8> repeats = workspace.scratch.take<u8>(words.count);
  const Order order{jobs::indices_at(words.indices.data()), repeats.data(), words.count};
  const unsigned rounds = find_order(job.table, job.descending, order, workspace);

  // A stand-in's rank takes the place of its weight, which ranks do not need.
  const auto visit = [&](u64 rank, u64 begin, u64 end) {
    constexpr u64 ahead = 24;
    u64 weight = 0;
    for (u64 place = begin; place < end; ++place) {
      __builtin_prefetch(&words.weights[words.indices[std::min(place + ahead, words.count - 1)]]);
      weight += std::exchange(words.weights[words.indices[place]], rank);
    }
    if (!ranked) job.counts.set(rank, weight);
  };
  const u64 distinct = for_each_distinct(job, order, words.count, workspace.pool, visit);
  Primitives{workspace}.for_each(words.stand_ins.size(), [&, ranks = job.ranks](u64 i) {
    ranks.set(i, words.weights[words.stand_ins[i]]);
  });
  return {distinct, rounds};
}

u64 write_ranks(const jobs::WordJob& job, const Order& order, base::ThreadPool& pool) {
  constexpr u64 ahead = 24;
  const u64 count = job.table.count;
  return for_each_distinct(job, order, count, pool, [&](u64 rank, u64 begin, u64 end) {
    for (u64 place = begin; place < end; ++place) {
      __builtin_prefetch((job.ranks + order.indices[std::min(place + ahead, count - 1)]).data, 1);
      job.ranks.set(order.indices[place], rank);
    }
  });
}

bool finds_repeats(const jobs::WordJob& job) {
  return job.output == Output::counts || job.output == Output::ranks;
}

}  // namespace

jobs::WordResult write_outputs(const jobs::WordJob& job, const HostWorkspace& workspace,
                               const std::function<unsigned(const Order&)>& find) {
  const jobs::Table& table = job.table;
  const auto find_unless_sorted = [&](const Order& order) {
    return order_as_it_stands(job, order, workspace) ? 0 : find(order);
  };
  if (job.output == Output::order) return {.rounds = find_unless_sorted({job.order})};

  const u32 index_width = table.count <= std::numeric_limits<u32>::max() ? 4 : 8;
  const base::Buffer<u8> indices = workspace.scratch.take<u8>(table.count * index_width);
  const base::Buffer<u8> repeats = workspace.scratch.take<u8>(finds_repeats(job) ? table.count : 0);
  const Order order{{indices.data(), index_width}, repeats.data()};
  jobs::WordResult result{.rounds = find_unless_sorted(order)};

  if (job.output == Output::counts) {
    result.distinct =
        for_each_distinct(job, order, table.count, workspace.pool,
                          [&](u64 rank, u64 begin, u64 end) { job.counts.set(rank, end - begin); });
  } else if (job.output == Output::ranks) {
    result.distinct = write_ranks(job, order, workspace.pool);
  } else if (job.output == Output::offsets) {
    permute(table.offsets.data, table.offsets.width, order.indices, table.count, workspace);
  } else if (job.sorted == table.bytes && table.fixed_width()) {
    permute(job.sorted, table.width, order.indices, table.count, workspace);
  } else {
    gather(table, order.indices, job.sorted, job.sorted_offsets, workspace);
  }
  return result;
}

jobs::WordResult sort_words(const jobs::WordJob& job, const HostWorkspace& workspace) {
  if (finds_repeats(job) && worth_condensing(job.table, workspace)) {
    return sort_condensed(job, workspace);
  }
  return write_outputs(job, workspace, [&](const Order& order) {
    return find_order(job.table, job.descending, order, workspace);
  });
}

}  // namespace lexrow::cpu

void lexrow::jobs::WordJob::run(const cpu::HostWorkspace& workspace) const {
  *result = cpu::sort_words(*this, workspace);
}
