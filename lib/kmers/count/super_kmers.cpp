// The loops over a block's places are plain, and the compiler vectorises them.
#include "kmers/count/super_kmers.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/sample.hpp"
#include "cpu/compiled_for.hpp"
#include "kmers/count/places.hpp"
#include "kmers/count/tuning.hpp"
#include "kmers/letters.hpp"

namespace lexrow::kmers {
namespace {

using Bitmap = PackedBlock::Bitmap;

constexpr unsigned rows = 16;  // The bases in 32 bits, and so the longest minimizer.
constexpr u64 columns = PackedBlock::letters / rows;
constexpr u64 spare_columns = divide_up(largest_k, rows);
constexpr unsigned shortest_window = 8;

/// A number for each place of a block. Place p is in row p % 16, so that one shift of the packed
/// bases serves a whole row. Spare columns let a window run past the end.
using Grid = std::array<std::array<u32, columns + spare_columns>, rows>;

/// The block's bases as bytes, and those of its reverse complement.
struct BothStrands {
  explicit BothStrands(const PackedBlock& block) {
    const u64 limbs = block.codes.size();
    for (u64 i = 0; i < limbs; ++i) {
      codes[0][i] = block.codes[i];
      codes[1][limbs - 1 - i] = reverse_bases(~block.codes[i]);
    }
    for (auto& strand : codes) std::fill(strand.begin() + limbs, strand.end(), 0);
  }

  /// At least 28 bases from a place on. Past the end they are all A.
  [[nodiscard]] u64 bases(u64 strand, u64 place) const {
    u64 bytes = 0;
    std::memcpy(&bytes, reinterpret_cast<const u8*>(codes[strand].data()) + place / 4, 8);
    return bytes >> place % 4 * 2;
  }

  std::array<std::array<u64, PackedBlock::letters / 32 + PageStore::slack / 8>, 2> codes;
};

void hash_mmers(const BothStrands& strands, unsigned m, Grid& hashes) {
  std::array<u32, columns + 1> forward;
  std::array<u32, columns + 1> reverse;
  std::memcpy(forward.data(), strands.codes[0].data(), sizeof forward);
  std::memcpy(reverse.data(), strands.codes[1].data(), sizeof reverse);
  std::reverse(reverse.begin(), reverse.end() - 1);
  const unsigned unused = 2 * (rows - m);
  for (unsigned row = 0; row < rows; ++row) {
    for (u64 i = 0; i < columns; ++i) {
      const u32 ahead = forward[i] >> 2 * row | forward[i + 1] << 1 << (31 - 2 * row);
      const u32 back = reverse[i] << 2 * row | reverse[i + 1] >> 1 >> (31 - 2 * row);
      // Without the first constant, a run of A would have the least hash of all.
      hashes[row][i] = (std::min(ahead & ~u32{0} >> unused, back >> unused) ^ 0x2B5A6) * 0x9E3779B1;
    }
  }
}

/// Finds the least hash of each window, by doubling the windows. Returns the grid that has them.
const Grid& slide_minimum(std::array<Grid, 2>& grids, unsigned window) {
  for (Grid& grid : grids) {
    for (auto& row : grid) std::fill(row.begin() + columns, row.end(), 0);
  }
  u64 turn = 0;
  for (unsigned length = 1; length < window; ++turn) {
    const unsigned more = std::min(length, window - length);
    const Grid& from = grids[turn % 2];
    for (unsigned row = 0; row < rows; ++row) {
      const u32* const __restrict here = from[row].data();
      const u32* const __restrict ahead = &from[(row + more) % rows][(row + more) / rows];
      u32* const __restrict to = grids[1 - turn % 2][row].data();
      for (u64 i = 0; i < columns; ++i) to[i] = std::min(here[i], ahead[i]);
    }
    length += more;
  }
  return grids[turn % 2];
}

/// The places whose minimizer is also that of the next place.
Bitmap unchanged(const Grid& minimizers) {
  std::array<u16, columns> same;
  for (u64 i = 0; i < columns; ++i) {
    u32 bits = 0;
#pragma GCC unroll 16
    for (unsigned row = 0; row < rows; ++row) {
      const u32 next = minimizers[(row + 1) % rows][i + (row + 1) / rows];
      bits |= minimizers[row][i] == next ? 1U << row : 0;
    }
    same[i] = bits;
  }
  return std::bit_cast<Bitmap>(same);
}

/// Where the super-k-mers of a block have their first and last k-mers.
struct Runs {
  Runs(const Bitmap& starts, const Bitmap& same) {
    Bitmap opening;
    Bitmap closing;
    u64 carry = 0;
    for (u64 i = 0; i < starts.size(); ++i) {
      const u64 next = i + 1 < starts.size() ? starts[i + 1] : 0;
      const u64 joined = starts[i] & (starts[i] >> 1 | next << 63) & same[i];
      closing[i] = starts[i] & ~joined;
      opening[i] = starts[i] & ~(joined << 1 | carry);
      carry = joined >> 63;
    }
    list_places(opening, firsts);
    count = list_places(closing, lasts);
  }

  Places firsts;
  Places lasts;
  u64 count;
};

void deal(const PackedBlock& block, const SuperKmerShape shape, bool canonical, Dealer& dealer,
          unsigned member) {
  const BothStrands strands(block);
  std::array<Grid, 2> grids;
  hash_mmers(strands, shape.minimizer, grids[0]);
  const Grid& minimizers = slide_minimum(grids, shape.k - shape.minimizer + 1);
  const Runs runs(block.kmer_starts(shape.k), unchanged(minimizers));

  const u64 bins = dealer.piles();
  const u64 most_bases = shape.k - 1 + shape.most_kmers;
  for (u64 i = 0; i < runs.count; ++i) {
    u64 first = runs.firsts[i];
    const u64 end = runs.lasts[i] + 1;
    const u64 hash = base::mix(minimizers[first % rows][first / rows]);
    do {
      const u64 kmers = std::min(end - first, shape.most_kmers);
      const u64 mirrored = PackedBlock::letters - (first + kmers + shape.k - 1);
      const u64 strand =
          canonical & (u32(strands.bases(1, mirrored)) < u32(strands.bases(0, first)));
      const u64 place = first ^ ((first ^ mirrored) & -strand);

      Dealer::Hand& hand = dealer.hand(member, (hash >> 32) * bins >> 32, shape.bytes(kmers));
      u8* out = hand.end;
      hand.end += shape.bytes(kmers);
      __builtin_prefetch(out + 128, 1);
      *out++ = hash;
      *out++ = kmers;
      // The longest takes as many steps as any, which spares a branch that cannot be predicted.
      for (u64 done = 0; done < most_bases; done += 28, out += 7) {
        const u64 bases = strands.bases(strand, place + done);
        std::memcpy(out, &bases, sizeof bases);
      }
      first += kmers;
    } while (first < end);
  }
}

}  // namespace

// Of 4^m / 2 m-mers, the one with the least hash wins every window that it is in.
SuperKmerShape::SuperKmerShape(unsigned length, u64 kmers, u64 memory)
    : k(length), minimizer(tuning::shortest_minimizer) {
  const u64 most =
      std::min(tuning::kmers_per_minimizer, memory / tuning::memory_per_minimizer_kmer);
  while (minimizer < std::min(rows, k + 1 - shortest_window) &&
         (kmers >> (2 * minimizer - 1)) * (k - minimizer + 1) > most) {
    ++minimizer;
  }
  most_kmers = std::min<u64>(k - minimizer + 1, 2 * bases_per_limb * kmer_limbs(k) - 4 - (k - 1));
}

void deal_super_kmers(const PackedBlock& block, const SuperKmerShape& shape, bool canonical,
                      Dealer& dealer, unsigned member, InstructionSet instruction_set) {
  cpu::compiled_for(instruction_set, [&] { deal(block, shape, canonical, dealer, member); });
}

}  // namespace lexrow::kmers
