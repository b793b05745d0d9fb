#pragma once

#include <lexrow/kmers.hpp>

#include "keys/bytes.hpp"

namespace lexrow::kmers {

/// How a k-mer and its count are stored, in spilled runs as in KFF: the bases at 2 bits each, with
/// zeros in front to fill whole bytes, and then the count. Both are big-endian, so records of
/// distinct k-mers sort as words.
struct RecordLayout {
  /// `encode` may write, and `decode` read, this far past the last record.
  static constexpr u64 slack = 16;

  unsigned k = 0;
  unsigned count_bytes = 0;  ///< Up to 8. With none, every count is 1.

  [[nodiscard]] u64 key_bytes() const { return divide_up(k, 4); }
  [[nodiscard]] u64 size() const { return key_bytes() + count_bytes; }

  /// Writes the records of the batch's k-mers from `begin` to `end`. Returns whether every count
  /// fitted.
  bool encode(const KmerBatch& batch, u64 begin, u64 end, char* records) const;

  /// Writes only the key, and may fill the room of all its limbs.
  void encode_key(const u64* kmer, char* key) const {
    const u64 limbs = kmer_limbs(k);
    const unsigned padding = padding_bits();
    keys::store_big_endian(kmer[0] >> padding, key);
    for (u64 i = 1; i < limbs; ++i) {
      keys::store_big_endian(kmer[i - 1] << 1 << (63 - padding) | kmer[i] >> padding, key + 8 * i);
    }
  }

  [[nodiscard]] u64 count_of(const char* record) const {
    if (count_bytes == 0) return 1;
    return keys::load_big_endian(record + key_bytes()) >> (64 - 8 * count_bytes);
  }

  /// Returns whether all the bits in front of the bases were 0.
  bool decode(const char* records, u64 count, u64* kmers, u64* counts) const;

 private:
  [[nodiscard]] unsigned padding_bits() const { return -2 * k % 8; }
};

}  // namespace lexrow::kmers
