#include <array>
#include <cstring>

#include <lexrow/kmers.hpp>

#include "api/checks.hpp"

namespace lexrow {
namespace {

/// The four letters of each packed byte.
constexpr auto quartets = [] {
  std::array<std::array<char, 4>, 256> all{};
  for (unsigned byte = 0; byte < all.size(); ++byte) {
    for (unsigned i = 0; i < 4; ++i) all[byte][i] = "ACGT"[byte >> (6 - 2 * i) & 3];
  }
  return all;
}();

}  // namespace

void decode_kmer(const KmerBatch& batch, std::size_t i, char* letters) {
  const u64 k = batch.k;
  api::require(i < batch.counts.size() && (i + 1) * kmer_limbs(k) <= batch.kmers.size(),
               "the batch has no k-mer at that place");
  const u64* limb = batch.kmers.data() + i * kmer_limbs(k);
  for (char* const end = letters + k; letters != end;) {
    u64 bits = *limb++;
    for (unsigned byte = 0; byte < 8; ++byte, bits <<= 8, letters += 4) {
      if (end - letters < 4) {
        for (const char* letter = quartets[bits >> 56].data(); letters != end;) {
          *letters++ = *letter++;
        }
        return;
      }
      std::memcpy(letters, &quartets[bits >> 56], 4);
    }
  }
}

}  // namespace lexrow
