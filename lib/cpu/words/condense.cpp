#include "cpu/words/condense.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <limits>
#include <string_view>
#include <vector>

#include "cpu/team.hpp"
#include "cpu/tuning.hpp"

namespace lexrow::cpu {
namespace {

/// The scratch that condensing and then sorting take if the table repeats less than the trial did.
constexpr u64 most_bytes_per_word = 48;

/// All of a short word. Of a longer one, the first limb and a hash of the rest.
struct Fingerprint {
  static constexpr u64 exact_size = 16;

  std::array<u64, 2> limbs;
  u64 size;

  /// It may read past the word, but not past `end`.
  static Fingerprint of(jobs::Word word, const u8* end) {
    Fingerprint print{{}, word.size};
    if (word.size > exact_size) {
      std::memcpy(print.limbs.data(), word.bytes, 8);
      print.limbs[1] = std::hash<std::string_view>()(
          {reinterpret_cast<const char*>(word.bytes) + 8, word.size - 8});
    } else if (static_cast<u64>(end - word.bytes) >= exact_size) {
      static constexpr std::array<u64, 4> ones_then_zeros{~u64{0}, ~u64{0}, 0, 0};
      const u8* const mask =
          reinterpret_cast<const u8*>(ones_then_zeros.data()) + exact_size - word.size;
      print.limbs = {load(word.bytes) & load(mask), load(word.bytes + 8) & load(mask + 8)};
    } else {
      std::array<u8, exact_size> padded{};
      std::copy_n(word.bytes, word.size, padded.begin());
      print.limbs = {load(padded.data()), load(padded.data() + 8)};
    }
    return print;
  }

  static u64 load(const u8* bytes) { return jobs::load<u64>(bytes, 0); }

  [[nodiscard]] u64 hash() const {
    return limbs[0] * 0x9E3779B97F4A7C15 + (limbs[1] + size) * 0xBF58476D1CE4E5B9;
  }

  [[nodiscard]] bool matches(const Fingerprint& other) const {
    return ((limbs[0] ^ other.limbs[0]) | (limbs[1] ^ other.limbs[1]) | (size ^ other.size)) == 0;
  }
};

struct Entry {
  Fingerprint print{{}, ~u64{0}};
  u32 place = 0;  ///< In the stretch.
  u32 weight = 0;
};

/// Condenses `size` words from `first` on. The arrays are those of this stretch.
/// Returns the number of words left.
u64 condense_stretch(const jobs::Table table, u64 first, u64 size, Entry* cache, unsigned bits,
                     u32* indices, u32* weights, u32* stand_ins = nullptr) {
  constexpr u64 step = 64;
  const u8* const end = table.end();
  const auto retire = [&](const Entry& entry) {
    if (entry.weight > 0) weights[entry.place] = entry.weight;
  };
  std::fill_n(cache, u64{1} << bits, Entry{});
  u64 left = 0;
  for (u64 begin = 0; begin < size; begin += step) {
    // The entries of a step load together, ahead of the branches that depend on them.
    const u64 count = std::min(step, size - begin);
    std::array<Fingerprint, step> prints;
    std::array<Entry*, step> entries;
    for (u64 i = 0; i < count; ++i) {
      const jobs::Word word = table[first + begin + i];
      __builtin_prefetch(word.bytes + 4096);  // A core does not look into the next page by itself.
      prints[i] = Fingerprint::of(word, end);
      entries[i] = &cache[prints[i].hash() >> (64 - bits)];
      __builtin_prefetch(entries[i]);
    }
    // So do the words that the long ones will be compared with.
    for (u64 i = 0; i < count; ++i) {
      if (prints[i].size <= Fingerprint::exact_size) continue;
      const u8* const other = table[first + entries[i]->place].bytes;
      __builtin_prefetch(other);
      __builtin_prefetch(other + prints[i].size - 1);
    }
    for (u64 i = 0; i < count; ++i) {
      Entry& entry = *entries[i];
      const u64 place = begin + i;
      if (entry.print.matches(prints[i]) &&
          (prints[i].size <= Fingerprint::exact_size ||
           std::memcmp(table[first + entry.place].bytes, table[first + place].bytes,
                       prints[i].size) == 0)) {
        ++entry.weight;
      } else {
        retire(entry);
        entry = {prints[i], static_cast<u32>(place), 1};
        indices[left++] = first + place;
      }
      if (stand_ins != nullptr) stand_ins[place] = first + entry.place;
    }
  }
  std::for_each_n(cache, u64{1} << bits, retire);
  return left;
}

}  // namespace

bool worth_condensing(const jobs::Table& table, const HostWorkspace& workspace) {
  if (table.count < tuning::condense_words_per_thread ||
      table.count > std::numeric_limits<u32>::max() ||
      table.count > workspace.scratch.available() / most_bytes_per_word) {
    return false;
  }
  const auto cache = workspace.scratch.take<Entry>(1 << tuning::condense_trial_cache_bits);
  const auto results = workspace.scratch.take<u32>(2 * tuning::condense_trial_words);
  return condense_stretch(table, table.count / 2, tuning::condense_trial_words, cache.data(),
                          tuning::condense_trial_cache_bits, results.data(),
                          &results[tuning::condense_trial_words]) <
         tuning::condense_trial_words / 2;
}

Condensed condense(const jobs::Table& table, bool with_stand_ins, const HostWorkspace& workspace) {
  Condensed all{.indices = workspace.scratch.take<u32>(table.count),
                .weights = workspace.scratch.take<u32>(table.count),
                .stand_ins = workspace.scratch.take<u32>(with_stand_ins ? table.count : 0)};
  const Team team(workspace, table.count / tuning::condense_words_per_thread);
  const unsigned cache_bits = std::min<unsigned>(
      std::bit_width(table.count / team.size() / tuning::condense_words_per_entry) - 1,
      tuning::condense_most_cache_bits);
  const TeamBuffers<Entry> caches(team, u64{1} << cache_bits);
  const auto start = [&](u64 stretch) { return stretch * table.count / team.size(); };
  std::vector<u64> left(team.size());
  team.for_each(team.size(), [&](u64 i, unsigned member) {
    left[i] = condense_stretch(table, start(i), start(i + 1) - start(i), caches[member], cache_bits,
                               &all.indices[start(i)], &all.weights[start(i)],
                               with_stand_ins ? &all.stand_ins[start(i)] : nullptr);
  });
  for (u64 i = 0; i < team.size(); all.count += left[i++]) {
    std::memmove(&all.indices[all.count], &all.indices[start(i)], left[i] * sizeof(u32));
  }
  return all;
}

}  // namespace lexrow::cpu
