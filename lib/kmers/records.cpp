#include "kmers/records.hpp"

namespace lexrow::kmers {

using keys::load_big_endian;
using keys::store_big_endian;

bool RecordLayout::encode(const KmerBatch& batch, u64 begin, u64 end, char* records) const {
  const RecordLayout layout = *this;  // A copy stays in registers across the stores.
  const u64 limbs = kmer_limbs(k);
  const u64* kmer = &batch.kmers[begin * limbs];
  u64 all_counts = 0;
  for (const u64 count : batch.counts.subspan(begin, end - begin)) {
    layout.encode_key(kmer, records);
    store_big_endian(count << (64 - 8 * layout.count_bytes), records + layout.key_bytes());
    all_counts |= count;
    kmer += limbs;
    records += layout.size();
  }
  return all_counts >> (8 * count_bytes - 1) <= 1;
}

bool RecordLayout::decode(const char* records, u64 count, u64* kmers, u64* counts) const {
  const RecordLayout layout = *this;
  const u64 limbs = kmer_limbs(k);
  const unsigned padding = padding_bits();
  const u64 last_limb_mask = ~u64{0} << (64 * limbs - 2 * k);
  unsigned first_bytes = 0;
  for (u64 i = 0; i < count; ++i, records += layout.size()) {
    first_bytes |= u8(records[0]);
    const char* key = records;
    for (u64 limb = 1; limb < limbs; ++limb, key += 8) {
      *kmers++ = load_big_endian(key) << padding | u8(key[8]) >> (8 - padding);
    }
    *kmers++ = load_big_endian(key) << padding & last_limb_mask;
    counts[i] = layout.count_of(records);
  }
  return first_bytes >> (8 - padding) == 0;
}

}  // namespace lexrow::kmers
