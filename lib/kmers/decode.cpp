#include "kmers/decode.hpp"

#include <lexrow/kmers.hpp>

#include "base/failure.hpp"

namespace lexrow {

void decode_kmer(const KmerBatch& batch, std::size_t i, char* letters) {
  const u64 limbs = kmer_limbs(batch.k);
  require(i < batch.counts.size() && (i + 1) * limbs <= batch.kmers.size(),
          "the batch has no k-mer at that place");
  const u64* limb = batch.kmers.data() + i * limbs;
  u64 left = batch.k;
  for (; left >= kmers::bases_per_limb;
       left -= kmers::bases_per_limb, letters += kmers::bases_per_limb) {
    kmers::decode_limb(*limb++, letters);
  }
  if (left == 0) return;
  char last[kmers::bases_per_limb];
  kmers::decode_limb(*limb, last);
  std::memcpy(letters, last, left);
}

}  // namespace lexrow
