// A k-mer's minimizer is the one of its m-mers, on either strand, that has the least hash. K-mers
// that follow one another mostly share it, and such a run is a super-k-mer, as in KMC 2 (Deorowicz
// et al., 2015). Binned by minimizer, all copies of a k-mer meet, at about a byte each.
#pragma once

#include <array>

#include <lexrow/context.hpp>

#include "kmers/count/pages.hpp"
#include "kmers/table_builder.hpp"

namespace lexrow::kmers {

/// A stored super-k-mer is a byte for its cell, a byte for its number of k-mers, and its bases with
/// the first in the lowest bits. The cells divide a bin further, again by minimizer.
struct SuperKmerShape {
  static constexpr u64 cells = 256;
  static constexpr u64 header_bytes = 2;

  /// For so many k-mers in all, and so much memory for each thread that counts them.
  SuperKmerShape(unsigned k, u64 kmers, u64 memory);

  [[nodiscard]] u64 bytes(u64 kmers) const { return header_bytes + divide_up(k - 1 + kmers, 4); }

  unsigned k;
  unsigned minimizer;
  /// With the byte that counts them, so many k-mers fit twice the limbs of one.
  u64 most_kmers;
};

/// Deals the super-k-mers of a block onto the dealer's piles, which are the bins. Where strands
/// count as one, a super-k-mer mostly gets the same bytes from both.
void deal_super_kmers(const PackedBlock& block, const SuperKmerShape& shape, bool canonical,
                      Dealer& dealer, unsigned member, InstructionSet instruction_set);

}  // namespace lexrow::kmers
