// A table that is too large for one engine, or is to be shared among several, goes by key range.
#include <algorithm>
#include <string_view>

#include "api/fleet/fleet.hpp"
#include "api/fleet/key_ranges.hpp"
#include "core/footprint.hpp"
#include "cpu/words/sort_words.hpp"

namespace lexrow::api {
namespace {

constexpr u64 grain = 1 << 14;

/// A piece takes this besides its bytes: its offsets, its order and the sort's scratch.
constexpr u64 weight_per_word = sizeof(u64) + sizeof(u32) + core::sorting_bytes_per_word;

/// Keeps a piece's positions within 32 bits.
constexpr u64 heaviest_piece = weight_per_word << 31;

struct WordItems {
  const core::Table& table;
  bool descending;

  [[nodiscard]] std::string_view text(u64 i) const {
    const core::Word word = table[i];
    return {reinterpret_cast<const char*>(word.bytes), word.size};
  }
  [[nodiscard]] int compare(u64 a, u64 b) const {
    return descending ? text(b).compare(text(a)) : text(a).compare(text(b));
  }
  [[nodiscard]] u64 weight(u64 i) const { return table[i].size + weight_per_word; }

  [[nodiscard]] u64 total_weight() const {
    const u64 bytes = table.fixed_width()
                          ? table.count * table.width
                          : core::table_bytes(table) - table.count * table.terminator_size;
    return bytes + table.count * weight_per_word;
  }
};

/// Some words of a table, copied into a table of their own.
class Excerpt {
 public:
  Excerpt(const core::Table& source, const KeyRange& range, const cpu::Workspace& host) {
    const std::span<const u64> members = range.members;
    bytes_ = host.scratch.take<u8>(range.weight - members.size() * weight_per_word + 1);
    table_ = {.bytes = bytes_.data(),
              .count = members.size(),
              .width = source.width,
              .stride = source.width};
    if (!source.fixed_width()) {
      offsets_ = host.scratch.take<u64>(members.size() + 1);
      offsets_[0] = 0;
      host.pool.for_ranges(members.size(), grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
        for (u64 i = begin; i < end; ++i) offsets_[i + 1] = source[members[i]].size;
      });
      std::partial_sum(offsets_.data(), offsets_.data() + offsets_.size(), offsets_.data());
      table_.layout = core::Table::Layout::strings;
      table_.offsets = {reinterpret_cast<u8*>(offsets_.data()), sizeof(u64)};
      table_.offset_limit = offsets_[members.size()];
    }
    host.pool.for_ranges(members.size(), grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
      for (u64 i = begin; i < end; ++i) {
        const core::Word word = source[members[i]];
        std::copy_n(word.bytes, word.size, const_cast<u8*>(table_[i].bytes));
      }
    });
  }

  [[nodiscard]] const core::Table& table() const { return table_; }

 private:
  core::Buffer<u8> bytes_;
  core::Buffer<u64> offsets_;
  core::Table table_;
};

/// Returns the rounds that it took.
unsigned sort_range(const WordItems& words, const KeyRange& range, core::Indices order,
                    core::Engine& engine, const cpu::Workspace& host) {
  const u64 count = range.members.size();
  if (count == 1) {  // It may be larger than the engine's memory.
    order.set(range.first_rank, range.members[0]);
    return 0;
  }
  const Excerpt excerpt(words.table, range, host);
  const auto ranks = host.scratch.take<u32>(count);
  const core::WordResult result =
      engine.sort_words({.table = excerpt.table(),
                         .descending = words.descending,
                         .order = {reinterpret_cast<u8*>(ranks.data()), sizeof(u32)}});
  host.pool.for_ranges(count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) order.set(range.first_rank + i, range.members[ranks[i]]);
  });
  return result.rounds;
}

void mark_repeats(const WordItems& words, const cpu::Order& order, core::ThreadPool& pool) {
  pool.for_ranges(words.table.count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) {
      order.repeats[i] = i > 0 && words.text(order.indices[i - 1]) == words.text(order.indices[i]);
    }
  });
}

}  // namespace

core::WordResult Fleet::sort_words(const core::WordJob& job) {
  const WordItems words{job.table, job.descending};
  const u64 footprint = core::word_footprint(job);
  const u64 limit =
      std::min(piece_limit(std::max(footprint, words.total_weight())), heaviest_piece);
  if (footprint <= limit && spread(footprint) == 1) return workers_.front().engine->sort_words(job);

  return cpu::write_outputs(job, host_, [&](const cpu::Order& order) {
    const KeyRanges pieces(words, job.table.count, words.total_weight(), spread(footprint), limit,
                           host_);
    std::vector<unsigned> rounds(pieces.ranges().size());
    deal(rounds.size(), [&](u64 piece, Worker& worker) {
      rounds[piece] = sort_range(words, pieces.ranges()[piece], order.indices, *worker.engine,
                                 {*worker.pool, host_scratch_, host_.instruction_set});
    });
    if (order.repeats != nullptr) mark_repeats(words, order, host_.pool);
    return std::ranges::max(rounds);
  });
}

}  // namespace lexrow::api
