// A sorting network on whole vectors, which sorts every lane on its own.
//
// Batcher's odd-even network sorts blocks of 16 vectors in registers, and bitonic merges join the
// blocks, several levels to a pass over memory (Batcher, "Sorting networks and their applications",
// 1968). Every comparison leaves the smaller item at the lower position, so blocks past the end of
// a row can be imagined to hold the largest item, and are skipped.
#pragma once

#include <utility>

#include "cpu/rows/simd/vector.hpp"

namespace lexrow::cpu::rows::LEXROW_SET {

/// Sorts a bitonic sequence.
template <u64 count, class V>
LEXROW_INLINE void clean(V* v) {
  if constexpr (constexpr u64 gap = count / 2; gap > 0) {
#pragma GCC unroll 8
    for (u64 i = 0; i < gap; ++i) order_pair(v[i], v[i + gap]);
    // Finishing one half before the other keeps fewer registers live.
    clean<gap>(v);
    clean<gap>(v + gap);
  }
}

/// Merges the two sorted halves of every `step`-th of `count` vectors.
template <u64 count, u64 step, class V>
LEXROW_INLINE void merge_odd_even(V* v) {
  if constexpr (2 * step == count) {
    order_pair(v[0], v[step]);
  } else {
    merge_odd_even<count, 2 * step>(v);
    merge_odd_even<count, 2 * step>(v + step);
#pragma GCC unroll 8
    for (u64 i = step; i + step < count; i += 2 * step) order_pair(v[i], v[i + step]);
  }
}

template <u64 count, class V>
LEXROW_INLINE void sort_odd_even(V* v) {
  if constexpr (count > 1) {
    sort_odd_even<count / 2>(v);
    sort_odd_even<count / 2>(v + count / 2);
    merge_odd_even<count, 1>(v);
  }
}

/// Asks for the next batch a few cache lines at a time, so that memory works while the network
/// does.
struct Prefetcher {
  const u8* input = nullptr;
  const u8* output = nullptr;
  u64 bytes = 0;
  u64 bytes_per_step = 0;
  u64 done = 0;

  LEXROW_INLINE void step() {
    const u64 end = done + bytes_per_step < bytes ? done + bytes_per_step : bytes;
    u64 at = done;
    for (; at < end; at += 64) {
      __builtin_prefetch(input + at, 0, 2);
      if (output != input) __builtin_prefetch(output + at, 0, 2);
    }
    done = at;
  }
};

template <class Lane>
class Network {
 public:
  using V = Vector<Lane>;

  Network(u8* scratch, u64 columns)
      : vectors_(reinterpret_cast<V*>(scratch)),
        columns_(columns),
        blocks_((columns + block_size - 1) / block_size) {
    // Padding never moves, so it lasts from one batch to the next.
    for (u64 i = columns; i < (blocks_ + 1) * block_size; ++i) (*this)[i] = V{} + largest<Lane>;
  }

  LEXROW_INLINE V& operator[](u64 column) const { return vectors_[column + column / block_size]; }

  /// How often `sort` steps its prefetcher, at least.
  [[nodiscard]] u64 steps() const { return blocks_ * (64 - __builtin_clzll(blocks_)); }

  void sort(Prefetcher& prefetcher) const {
    if (blocks_ == 1) {
      prefetcher.step();
      return sort_block(0);
    }
    // Merging as soon as both halves are sorted keeps the work in the nearest cache.
    for (u64 end = 1; end <= blocks_; ++end) {
      prefetcher.step();
      sort_block(end - 1);
      for (u64 span = 2; span < 2 * blocks_ && (end % span == 0 || end == blocks_); span *= 2) {
        const u64 first = (end - 1) & ~(span - 1);
        if (first + span / 2 < blocks_) merge<true>(first, span, prefetcher);
      }
    }
  }

 private:
  /// Eight vectors and their addresses fit the registers of every instruction set.
  static constexpr u64 widest_pass = 8;

  /// The spare vector keeps blocks that are a power of two apart out of each other's cache sets.
  [[nodiscard]] LEXROW_INLINE V* block(u64 index) const {
    return vectors_ + (index < blocks_ ? index : blocks_) * (block_size + 1);
  }

  template <u64 count, class Step>
  LEXROW_INLINE static void in_registers(V* vectors, Step step) {
    V v[count];
#pragma GCC unroll 16
    for (u64 i = 0; i < count; ++i) v[i] = vectors[i];
    step(v);
#pragma GCC unroll 16
    for (u64 i = 0; i < count; ++i) vectors[i] = v[i];
  }

  [[gnu::flatten]] void sort_block(u64 index) const {
    const u64 filled = columns_ - index * block_size;
    if (filled <= 4) return in_registers<4>(block(index), [](V* v) { sort_odd_even<4>(v); });
    if (filled <= 8) return in_registers<8>(block(index), [](V* v) { sort_odd_even<8>(v); });
    in_registers<16>(block(index), [](V* v) { sort_odd_even<16>(v); });
  }

  [[gnu::flatten]] void clean_block(u64 index) const {
    in_registers<16>(block(index), [](V* v) { clean<16>(v); });
  }

  /// Sorts `span` blocks that hold two sorted halves (`mirrored`) or one bitonic sequence.
  template <bool mirrored>
  void merge(u64 first, u64 span, Prefetcher& prefetcher) const {
    const u64 ways = span < widest_pass ? span : widest_pass;
    if (ways == 2) split<2, mirrored>(first, span);
    if (ways == 4) split<4, mirrored>(first, span);
    if (ways == 8) split<8, mirrored>(first, span);
    const u64 part = span / ways;
    for (u64 at = first; at < first + span && at < blocks_; at += part) {
      if (part > 1) {
        merge<false>(at, part, prefetcher);
      } else {
        prefetcher.step();
        clean_block(at);
      }
    }
  }

  /// The first levels of `merge`, which leave `ways` bitonic parts in rising order.
  template <u64 ways, bool mirrored>
  void split(u64 first, u64 span) const {
    constexpr u64 half = ways / 2;
    const u64 part = span / ways;
    for (u64 offset = 0; offset < part; ++offset) {
      V* low[half];
      V* high[half];
      for (u64 way = 0; way < half; ++way) {
        low[way] = block(first + way * part + offset);
        high[way] = block(first + (half + way) * part + (mirrored ? part - 1 - offset : offset));
      }
#pragma GCC unroll 1
      for (u64 i = 0; i < block_size; ++i) {
        const u64 j = mirrored ? block_size - 1 - i : i;
        V v[ways];
#pragma GCC unroll 4
        for (u64 way = 0; way < half; ++way) {
          v[way] = low[way][i];
          v[half + way] = high[mirrored ? half - 1 - way : way][j];
        }
        clean<ways>(v);
#pragma GCC unroll 4
        for (u64 way = 0; way < half; ++way) {
          low[way][i] = v[way];
          high[way][j] = v[half + way];
        }
      }
    }
  }

  V* vectors_;
  u64 columns_;
  u64 blocks_;
};

}  // namespace lexrow::cpu::rows::LEXROW_SET
