// Sorts as many rows at once as a vector has lanes: transposes them so that vector c holds column c
// of every row, runs the network, and transposes back.
#pragma once

#include <type_traits>
#include <utility>

#include "cpu/rows/simd/network.hpp"
#include "cpu/rows/simd/vector.hpp"
#include "jobs/number_keys.hpp"

namespace lexrow::cpu::rows::LEXROW_SET {

/// `jobs::KeyCodec` on vectors, with keys moved into the signed range.
template <class Key>
class VectorCodec {
 public:
  using Lane = std::make_signed_t<Key>;

  explicit VectorCodec(const jobs::KeyCodec<Key>& codec)
      : negative_flip_(Keys{} + codec.negative_flip),
        flip_(Keys{} + codec.flip),
        rotation_(Keys{} + static_cast<Key>(codec.rotation ^ codec.sign)) {}

  [[nodiscard]] LEXROW_INLINE Vector<Lane> encode(Vector<Lane> bits) const {
    return Vector<Lane>((flip_negative(Keys(bits)) ^ flip_) + rotation_);
  }

  [[nodiscard]] LEXROW_INLINE Vector<Lane> decode(Vector<Lane> items) const {
    return Vector<Lane>(flip_negative((Keys(items) - rotation_) ^ flip_));
  }

 private:
  using Keys = Vector<Key>;

  [[nodiscard]] LEXROW_INLINE Keys flip_negative(Keys bits) const {
    return bits ^ (Keys(Vector<Lane>(bits) >> (8 * sizeof(Key) - 1)) & negative_flip_);
  }

  Keys negative_flip_;
  Keys flip_;
  Keys rotation_;
};

/// For rows that hold items already.
template <class Item>
struct NoCodec {
  using Lane = Item;
  [[nodiscard]] LEXROW_INLINE Vector<Lane> encode(Vector<Lane> items) const { return items; }
  [[nodiscard]] LEXROW_INLINE Vector<Lane> decode(Vector<Lane> items) const { return items; }
};

/// A tile is one section of every row of a batch, and this many columns wide.
template <class Lane>
constexpr u64 tile_size = section_bytes / sizeof(Lane);

template <class Codec, class Lane = typename Codec::Lane>
LEXROW_INLINE void load_tile(const u8* from, u64 pitch, const Codec& codec, Vector<Lane>* tile) {
  constexpr u64 size = tile_size<Lane>;
  Vector<Lane> v[size];
#pragma GCC unroll 8
  for (u64 i = 0; i < size; ++i) v[i] = load_sections<Vector<Lane>>(from + i * pitch, size * pitch);
  transpose_sections<size>(v);
#pragma GCC unroll 8
  for (u64 i = 0; i < size; ++i) tile[i] = codec.encode(v[i]);
}

template <class Codec, class Lane = typename Codec::Lane>
LEXROW_INLINE void store_tile(const Vector<Lane>* tile, const Codec& codec, u8* to, u64 pitch) {
  constexpr u64 size = tile_size<Lane>;
  Vector<Lane> v[size];
#pragma GCC unroll 8
  for (u64 i = 0; i < size; ++i) v[i] = codec.decode(tile[i]);
  transpose_sections<size>(v);
#pragma GCC unroll 8
  for (u64 i = 0; i < size; ++i) store_sections(to + i * pitch, size * pitch, v[i]);
}

template <class Lane, std::size_t... lane>
LEXROW_INLINE Vector<Lane> load_column(const u8* from, u64 pitch,
                                       std::index_sequence<lane...> /*all*/) {
  return Vector<Lane>{load<Lane>(from + lane * pitch)...};
}

// In both directions, a last partial tile overlaps the one before it and so stays inside the rows.
// Rows that are narrower than a tile move one value at a time.

template <class Codec, class Lane>
void load_batch(const u8* rows, u64 pitch, u64 columns, const Codec codec,
                const Network<Lane> network) {
  constexpr u64 size = tile_size<Lane>;
  if (columns < size) {
    for (u64 column = 0; column < columns; ++column, rows += sizeof(Lane)) {
      network[column] =
          codec.encode(load_column<Lane>(rows, pitch, std::make_index_sequence<lanes<Lane>>()));
    }
    return;
  }
  for (u64 column = 0; column + size <= columns; column += size) {
    load_tile(rows + column * sizeof(Lane), pitch, codec, &network[column]);
  }
  if (columns % size == 0) return;
  Vector<Lane> last[size];
  load_tile(rows + (columns - size) * sizeof(Lane), pitch, codec, last);
  for (u64 i = 0; i < size; ++i) network[columns - size + i] = last[i];
}

template <class Codec, class Lane>
void store_batch(const Network<Lane> network, const Codec codec, u64 columns, u8* rows, u64 pitch) {
  constexpr u64 size = tile_size<Lane>;
  if (columns < size) {
    for (u64 column = 0; column < columns; ++column, rows += sizeof(Lane)) {
      const Vector<Lane> values = codec.decode(network[column]);
      for (u64 lane = 0; lane < lanes<Lane>; ++lane) store<Lane>(rows + lane * pitch, values[lane]);
    }
    return;
  }
  for (u64 column = 0; column + size <= columns; column += size) {
    store_tile(&network[column], codec, rows + column * sizeof(Lane), pitch);
  }
  if (columns % size == 0) return;
  Vector<Lane> last[size];
  for (u64 i = 0; i < size; ++i) last[i] = network[columns - size + i];
  store_tile(last, codec, rows + (columns - size) * sizeof(Lane), pitch);
}

template <class Codec>
void sort_batches(const Batches& batches, const Codec& codec, bool prefetches) {
  using Lane = typename Codec::Lane;
  const Network<Lane> network(batches.network, batches.columns);
  const u64 input_step = lanes<Lane> * batches.input_pitch;
  const u64 output_step = lanes<Lane> * batches.output_pitch;
  const u64 bytes_per_step = input_step / network.steps() + 1;
  for (u64 batch = 0, count = batches.rows / lanes<Lane>; batch < count; ++batch) {
    const u8* input = batches.input + batch * input_step;
    u8* output = batches.output + batch * output_step;
    Prefetcher next;
    if (prefetches && batch + 1 < count) {
      next = {input + input_step,
              input_step == output_step ? output + output_step : input + input_step, input_step,
              bytes_per_step};
    }
    load_batch(input, batches.input_pitch, batches.columns, codec, network);
    network.sort(next);
    store_batch(network, codec, batches.kept, output, batches.output_pitch);
  }
}

template <class Item>
void sort_item_batches(const Batches& batches) {
  sort_batches(batches, NoCodec<Item>{}, false);
}

template <class Key>
void sort_value_batches(const Batches& batches, const jobs::KeyCodec<Key>& codec) {
  const bool dense = batches.input_pitch <= 2 * batches.columns * sizeof(Key);
  sort_batches(batches, VectorCodec<Key>(codec), dense);
}

}  // namespace lexrow::cpu::rows::LEXROW_SET
