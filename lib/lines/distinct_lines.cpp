#include "lines/distinct_lines.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace lexrow::lines {
namespace {

constexpr u64 fewest_lines_per_task = u64{1} << 13;
constexpr u64 tasks_per_thread = 4;
constexpr u64 prefetch_distance = 16;
/// Up to so many slots in all stay in the cache. Most of them are left free, which shortens probes.
constexpr u64 cached_slots = u64{1} << 15;
constexpr u64 counts_per_cache_line = 8;

}  // namespace

inline u32 DistinctLines::Shard::find(std::string_view code, u32 hash,
                                      const runs::Batch& batch) const {
  for (u32 place = hash;; ++place) {
    const Slot slot = at(place);
    if (slot.line == no_line || (slot.hash == hash && batch.code(slot.line) == code)) return place;
  }
}

void DistinctLines::Shard::grow() {
  const std::vector<Slot> old = std::exchange(slots, std::vector<Slot>(2 * slots.size()));
  mask = slots.size() - 1;
  for (const Slot slot : old) {
    if (slot.line == no_line) continue;
    u32 place = slot.hash;
    while (at(place).line != no_line) ++place;
    at(place) = slot;
  }
}

// Calls `found(i, its hash, its first line or no_line)` for each code. A look-up misses the cache
// three times in a row: for the slot, for where its code starts, and for the code. The group takes
// each of these together.
template <class Found>
void DistinctLines::find(std::span<const std::string_view> codes, const runs::Batch& batch,
                         const Found& found) const {
  std::array<u64, group_size> hashes;
  std::array<const Shard*, group_size> shards;
  for (u64 i = 0; i < codes.size(); ++i) {
    hashes[i] = keys::hash_of(codes[i]);
    shards[i] = &shards_[owner_of(hashes[i])];
    __builtin_prefetch(&shards[i]->at(hashes[i]));
  }
  std::array<u32, group_size> lines;  // The first with the same hash.
  for (u64 i = 0; i < codes.size(); ++i) {
    const u32 hash = hashes[i];
    Slot slot = shards[i]->at(hash);
    for (u32 place = hash; slot.hash != hash && slot.line != no_line;)
      slot = shards[i]->at(++place);
    lines[i] = slot.line;
    if (slot.line != no_line) batch.prefetch_code_start(slot.line);
  }
  for (u64 i = 0; i < codes.size(); ++i) {
    if (lines[i] == no_line) continue;
    const std::string_view code = batch.code(lines[i]);
    __builtin_prefetch(code.data());
    __builtin_prefetch(code.data() + code.size());
  }
  for (u64 i = 0; i < codes.size(); ++i) {
    if (lines[i] != no_line && batch.code(lines[i]) != codes[i]) {
      lines[i] = shards[i]->at(shards[i]->find(codes[i], hashes[i], batch)).line;
    }
    found(i, hashes[i], lines[i]);
  }
}

u64 DistinctLines::holds(std::span<const std::string_view> codes, const runs::Batch& batch) const {
  u64 held = 0;
  find(codes, batch, [&](u64 i, u64 /*hash*/, u32 line) { held |= u64{line != no_line} << i; });
  return held;
}

/// Of the lines from `first` on. It leaves none of them wanted.
void DistinctLines::look_up(const runs::Batch& batch, u64 first, std::span<u8> wanted,
                            Changes* changes) {
  const bool counts = batch.format().tags.counts;
  std::array<std::string_view, group_size> codes;
  std::array<u32, group_size> lines{};
  for (u64 next = 0; next < wanted.size();) {
    u64 size = 0;
    for (; size < group_size && next < wanted.size(); ++next) {
      lines[size] = first + next;
      codes[size] = batch.code(first + next);
      size += wanted[next];
    }
    find({codes.data(), size}, batch, [&](u64 i, u64 hash, u32 first_line) {
      if (first_line == no_line) {
        changes[owner_of(hash)].unknown.push_back({static_cast<u32>(hash), lines[i]});
        if (counts) counts_[lines[i]] = batch.count(lines[i]);
      } else if (counts) {
        const u64 owner = owner_of(first_line / counts_per_cache_line * 0x9E3779B97F4A7C15);
        changes[owner].repeats.push_back({lines[i], first_line});
      }
    });
  }
  std::ranges::fill(wanted, 0);
}

void DistinctLines::apply(Changes& changes, Shard& shard, const runs::Batch& batch) {
  for (const auto [line, first_line] : changes.repeats) {
    runs::add_count(counts_[first_line], batch.count(line));
  }
  const std::vector<Slot>& unknown = changes.unknown;
  for (u64 i = 0; i < unknown.size(); ++i) {
    const u64 spread = shard.mask * shards_.size() < cached_slots ? 8 : 2;
    if (spread * (shard.used + 1) > shard.slots.size()) shard.grow();
    __builtin_prefetch(
        &shard.at(unknown[std::min(i + prefetch_distance, unknown.size() - 1)].hash));
    const auto [hash, line] = unknown[i];
    Slot& slot = shard.at(shard.find(batch.code(line), hash, batch));
    if (slot.line == no_line) {
      shard.fresh.push_back(slot = unknown[i]);
      ++shard.used;
    } else if (batch.format().tags.counts) {
      runs::add_count(counts_[slot.line], counts_[line]);
    }
  }
  changes.repeats.clear();
  changes.unknown.clear();
}

void DistinctLines::keep_new(runs::Batch& batch, std::span<u8> wanted) {
  const u64 first = batch.size() - wanted.size();
  const bool counts = batch.format().tags.counts;
  const u64 grain =
      std::max(divide_up(wanted.size(), tasks_per_thread * pool_.size()), fewest_lines_per_task);
  const u64 tasks = divide_up(wanted.size(), grain);
  changes_.resize(std::max(changes_.size(), tasks * shards_.size()));
  if (counts) counts_.resize(batch.size());
  pool_.for_ranges(wanted.size(), grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    look_up(batch, first + begin, wanted.subspan(begin, end - begin),
            &changes_[begin / grain * shards_.size()]);
  });
  const u64 workers = tasks > 1 ? shards_.size() : 1;
  pool_.for_each_among(workers, shards_.size(), [&](u64 owner, unsigned /*worker*/) {
    for (u64 task = 0; task < tasks; ++task) {
      apply(changes_[task * shards_.size() + owner], shards_[owner], batch);
    }
  });

  // The new lines close up, so they get new numbers.
  for (const Shard& shard : shards_) {
    for (const Slot slot : shard.fresh) wanted[slot.line - first] = 1;
  }
  numbers_.resize(wanted.size());
  u64 kept = first;
  for (const auto [begin, size] : runs::wanted_stretches(wanted)) {
    for (u64 i = begin; i < begin + size; numbers_[i++] = kept++) {
      if (counts) counts_[kept] = counts_[first + i];
    }
  }
  if (kept > first && kept < batch.size()) {
    pool_.for_each_among(workers, shards_.size(), [&](u64 owner, unsigned /*worker*/) {
      Shard& shard = shards_[owner];
      for (u64 i = 0; i < shard.fresh.size(); ++i) {
        __builtin_prefetch(
            &shard.at(shard.fresh[std::min(i + prefetch_distance, shard.fresh.size() - 1)].hash));
        auto [place, line] = shard.fresh[i];
        while (shard.at(place).line != line) ++place;
        shard.at(place).line = numbers_[line - first];
      }
    });
  }
  for (Shard& shard : shards_) shard.fresh.clear();
  if (counts) counts_.resize(kept);
  batch.keep(wanted);
}

void DistinctLines::flush(runs::Batch& batch) {
  for (Shard& shard : shards_) shard = {};
  changes_.clear();
  if (counts_.size() > 0) {
    batch.list_counts();
    std::copy_n(counts_.data(), counts_.size(), &batch.counter(0));
  }
  counts_.resize(0);
  counts_.trim();
  numbers_.resize(0);
  numbers_.trim();
}

}  // namespace lexrow::lines
