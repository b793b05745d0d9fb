#include "api/kmers/decode.hpp"

#include <lexrow/kmers.hpp>

#include "api/checks.hpp"

namespace lexrow {

void decode_kmer(const KmerBatch& batch, std::size_t i, char* letters) {
  const u64 limbs = kmer_limbs(batch.k);
  api::require(i < batch.counts.size() && (i + 1) * limbs <= batch.kmers.size(),
               "the batch has no k-mer at that place");
  const u64* limb = batch.kmers.data() + i * limbs;
  u64 left = batch.k;
  for (; left >= api::bases_per_limb; left -= api::bases_per_limb, letters += api::bases_per_limb) {
    api::decode_limb(*limb++, letters);
  }
  if (left == 0) return;
  char last[api::bases_per_limb];
  api::decode_limb(*limb, last);
  std::memcpy(letters, last, left);
}

}  // namespace lexrow
