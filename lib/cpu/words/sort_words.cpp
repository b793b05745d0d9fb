// Derives each kind of output from the order.
#include "cpu/words/sort_words.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>
#include <vector>

#include "cpu/words/condense.hpp"
#include "cpu/words/order.hpp"

namespace lexrow::cpu {
namespace {

constexpr u64 task_bytes = 1 << 18;

/// Writes item `order[i]` of `from`, whose items are `width` bytes every `stride`, to place i.
void gather(const u8* from, u64 width, u64 stride, core::Indices order, u64 count, u8* to,
            core::ThreadPool& pool) {
  constexpr u64 ahead = 16;
  pool.for_ranges(count, divide_up(task_bytes, width), [=](u64 begin, u64 end, unsigned) {
    for (u64 i = begin; i < end; ++i) {
      const u8* const later = from + order[std::min(i + ahead, end - 1)] * stride;
      __builtin_prefetch(later);
      __builtin_prefetch(later + width - 1);
      std::memcpy(to + i * width, from + order[i] * stride, width);
    }
  });
}

void permute(u8* items, u64 width, core::Indices order, u64 count, const Workspace& workspace) {
  const core::Buffer<u8> copy = workspace.scratch.take<u8>(count * width);
  workspace.pool.for_ranges(copy.size(), task_bytes, [&](u64 begin, u64 end, unsigned) {
    std::memcpy(&copy[begin], items + begin, end - begin);
  });
  gather(copy.data(), width, width, order, count, items, workspace.pool);
}

/// `weigh(begin, end)` is the number of words that those places of the order stand for.
template <class Weigh>
u64 write_distinct(const core::WordJob& job, const Order& order, u64 count, core::ThreadPool& pool,
                   const Weigh& weigh) {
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
      job.first.set(i, order.indices[place]);
      job.counts.set(i, weigh(place, next));
      place = next;
    }
  });
  return distinct_before.back();
}

core::WordResult count_condensed(const core::WordJob& job, const Workspace& workspace) {
  const Condensed words = condense(job.table, workspace);
  const core::Buffer<u8> repeats = workspace.scratch.take<u8>(words.count);
  const Order order{
      {reinterpret_cast<u8*>(words.indices.data()), sizeof(u32)}, repeats.data(), words.count};
  const unsigned rounds = find_order(job.table, job.descending, order, workspace);
  const auto weigh = [&](u64 begin, u64 end) {
    constexpr u64 ahead = 24;
    u64 weight = 0;
    for (u64 place = begin; place < end; ++place) {
      __builtin_prefetch(&words.weights[words.indices[std::min(place + ahead, words.count - 1)]]);
      weight += words.weights[words.indices[place]];
    }
    return weight;
  };
  return {write_distinct(job, order, words.count, workspace.pool, weigh), rounds};
}

}  // namespace

core::WordResult write_outputs(const core::WordJob& job, const Workspace& workspace,
                               const std::function<unsigned(const Order&)>& find) {
  const core::Table& table = job.table;
  if (job.order) return {.rounds = find({job.order})};

  const u32 index_width = table.count <= std::numeric_limits<u32>::max() ? 4 : 8;
  const core::Buffer<u8> indices = workspace.scratch.take<u8>(table.count * index_width);
  const core::Buffer<u8> repeats = workspace.scratch.take<u8>(job.counts ? table.count : 0);
  const Order order{{indices.data(), index_width}, repeats.data()};
  core::WordResult result{.rounds = find(order)};

  if (job.counts) {
    result.distinct = write_distinct(job, order, table.count, workspace.pool,
                                     [](u64 begin, u64 end) { return end - begin; });
  } else if (job.sorted == nullptr) {
    permute(table.offsets.data, table.offsets.width, order.indices, table.count, workspace);
  } else if (job.sorted == table.bytes) {
    permute(job.sorted, table.width, order.indices, table.count, workspace);
  } else {
    gather(table.bytes, table.width, table.stride, order.indices, table.count, job.sorted,
           workspace.pool);
  }
  return result;
}

core::WordResult sort_words(const core::WordJob& job, const Workspace& workspace) {
  if (job.counts && worth_condensing(job.table, workspace)) return count_condensed(job, workspace);
  return write_outputs(job, workspace, [&](const Order& order) {
    return find_order(job.table, job.descending, order, workspace);
  });
}

}  // namespace lexrow::cpu
