#include "lines/distinct_lines.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace lexrow::lines {
namespace {

constexpr u64 lines_per_task = u64{1} << 13;
constexpr u64 fewest_slots = 64;
constexpr u64 prefetch_distance = 8;
constexpr u16 no_owner = 0xffff;

}  // namespace

inline u64 DistinctLines::Shard::find(std::string_view code, u32 hash,
                                      const runs::Batch& batch) const {
  for (u64 place = hash;; ++place) {
    place &= slots.size() - 1;
    const Slot& slot = slots[place];
    if (slot.count == 0 || (slot.hash == hash && batch.code(slot.line) == code)) return place;
  }
}

// The group takes each of a look-up's three cache misses together.
u64 DistinctLines::holds(std::span<const std::string_view> codes, const runs::Batch& batch) const {
  static constexpr Slot none;
  std::array<u64, group_size> hashes{};
  std::array<const Slot*, group_size> first_slots{};
  for (u64 i = 0; i < codes.size(); ++i) {
    hashes[i] = keys::hash_of(codes[i]);
    const std::vector<Slot>& slots = shards_[owner_of(hashes[i])].slots;
    first_slots[i] =
        slots.empty() ? &none : &slots[static_cast<u32>(hashes[i]) & (slots.size() - 1)];
    __builtin_prefetch(first_slots[i]);
  }
  std::array<u32, group_size> lines{};  // For each candidate, the first line with its hash.
  u64 candidates = 0;
  for (u64 i = 0; i < codes.size(); ++i) {
    const std::vector<Slot>& slots = shards_[owner_of(hashes[i])].slots;
    const Slot* slot = first_slots[i];
    while (slot->count > 0 && slot->hash != static_cast<u32>(hashes[i])) {
      slot = slot == &slots.back() ? slots.data() : slot + 1;
    }
    if (slot->count == 0) continue;
    batch.prefetch_code_start(lines[i] = slot->line);
    candidates |= u64{1} << i;
  }
  for (u64 rest = candidates; rest != 0; rest &= rest - 1) {
    const std::string_view code = batch.code(lines[std::countr_zero(rest)]);
    __builtin_prefetch(code.data());
    __builtin_prefetch(code.data() + code.size());
  }
  u64 found = 0;
  for (u64 rest = candidates; rest != 0; rest &= rest - 1) {
    const u64 i = std::countr_zero(rest);
    const Shard& shard = shards_[owner_of(hashes[i])];
    found |= u64{shard.slots[shard.find(codes[i], hashes[i], batch)].count > 0} << i;
  }
  return found;
}

void DistinctLines::Shard::renumber(u32 hash, u32 from, u32 to) {
  u64 place = hash;
  while (slots[place & (slots.size() - 1)].line != from) ++place;
  slots[place & (slots.size() - 1)].line = to;
}

void DistinctLines::Shard::grow() {
  const u64 size = std::max<u64>(2 * slots.size(), fewest_slots);
  for (const Slot& slot : std::exchange(slots, std::vector<Slot>(size))) {
    if (slot.count == 0) continue;
    u64 place = slot.hash;
    while (slots[place & (size - 1)].count != 0) ++place;
    slots[place & (size - 1)] = slot;
  }
}

// A look-up misses the cache three times in a row: for the slot, for where its code starts, and for
// the code. Each is fetched some lines ahead.
void DistinctLines::insert(Shard& shard, const runs::Batch& batch, u64 first) const {
  std::vector<u32>& lines = shard.lines;
  u64 fresh = 0;
  for (u64 n = 0; n < lines.size(); ++n) {
    if (3 * shard.used >= 2 * shard.slots.size()) shard.grow();
    if (n + 3 * prefetch_distance < lines.size()) {
      const auto ahead = [&](u64 steps) {
        const u32 hash = hashes_[lines[n + steps * prefetch_distance]];
        return &shard.slots[hash & (shard.slots.size() - 1)];
      };
      __builtin_prefetch(ahead(3));
      batch.prefetch_code_start(ahead(2)->line);
      __builtin_prefetch(batch.code(ahead(1)->line).data());
    }
    const u32 line = first + lines[n];
    Slot& slot = shard.slots[shard.find(batch.code(line), hashes_[lines[n]], batch)];
    if (slot.count == 0) {
      slot = {hashes_[lines[n]], line};
      ++shard.used;
      lines[fresh++] = lines[n];
    }
    runs::add_count(slot.count, batch.count(line));
  }
  lines.resize(fresh);
}

void DistinctLines::keep_new(runs::Batch& batch, std::span<u8> wanted) {
  const u64 size = wanted.size();
  const u64 first = batch.size() - size;
  hashes_.resize(size);
  owners_.resize(size);
  pool_.for_ranges(size, lines_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) {
      const u64 hash = keys::hash_of(batch.code(first + i));
      hashes_[i] = static_cast<u32>(hash);
      owners_[i] = wanted[i] != 0 ? owner_of(hash) : no_owner;
    }
  });
  const auto for_each_shard = [&](const auto& function) {
    const u64 grain = size < lines_per_task ? shards_.size() : 1;
    pool_.for_ranges(shards_.size(), grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
      for (u64 owner = begin; owner < end; ++owner) function(shards_[owner], owner);
    });
  };
  for_each_shard([&](Shard& shard, u64 owner) {
    shard.lines.resize(std::ranges::count(owners_, static_cast<u16>(owner)));
    for (u64 i = 0, count = 0; count < shard.lines.size(); ++i) {
      shard.lines[count] = i;
      count += owners_[i] == owner ? 1 : 0;
    }
    insert(shard, batch, first);
  });

  // The new lines close up, so their slots get new numbers.
  std::ranges::fill(wanted, 0);
  for (const Shard& shard : shards_) {
    for (const u32 i : shard.lines) wanted[i] = 1;
  }
  numbers_.resize(size);
  for (u64 i = 0, next = first; i < size; next += wanted[i++]) numbers_[i] = next;
  for_each_shard([&](Shard& shard, u64 /*owner*/) {
    for (u64 n = 0; n < shard.lines.size(); ++n) {
      const u32 ahead = shard.lines[std::min(n + 2 * prefetch_distance, shard.lines.size() - 1)];
      __builtin_prefetch(&shard.slots[hashes_[ahead] & (shard.slots.size() - 1)]);
      const u32 i = shard.lines[n];
      if (numbers_[i] != first + i) shard.renumber(hashes_[i], first + i, numbers_[i]);
    }
  });
  batch.keep(wanted);
}

void DistinctLines::flush(runs::Batch& batch) {
  for (Shard& shard : shards_) {
    const std::vector<Slot> slots = std::exchange(shard, {}).slots;
    if (slots.empty() || !batch.format().tags.counts) continue;
    batch.list_counts();
    for (const Slot& slot : slots) {
      if (slot.count > 0) batch.counter(slot.line) = slot.count;
    }
  }
}

}  // namespace lexrow::lines
