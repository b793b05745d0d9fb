#include "cpu/words/alphabet.hpp"

#include <algorithm>
#include <bit>
#include <bitset>

#include "base/sample.hpp"
#include "cpu/tuning.hpp"

namespace lexrow::cpu {
namespace {

using ByteSet = std::bitset<256>;

/// Of the columns that every sampled word has.
std::vector<ByteSet> sample_columns(const jobs::Table& table) {
  constexpr u64 samples = tuning::alphabet_samples;
  const auto sample = [&](u64 i) { return table[base::Sample{samples, table.count}[i]]; };
  for (u64 i = 0; i < samples; ++i) __builtin_prefetch(sample(i).bytes);
  std::vector<ByteSet> columns(tuning::alphabet_most_columns);
  for (u64 i = 0; i < samples && columns.size() >= tuning::alphabet_fewest_columns; ++i) {
    const jobs::Word word = sample(i);
    columns.resize(std::min(columns.size(), word.size));
    for (u64 j = 0; j < columns.size(); ++j) columns[j].set(word.bytes[j]);
  }
  return columns;
}

}  // namespace

std::optional<Alphabet> Alphabet::guess(const jobs::Table& table) {
  if (table.count < tuning::alphabet_smallest_table) return std::nullopt;
  constexpr unsigned key_end = 88;
  Alphabet alphabet;
  unsigned end = 0;  // Of the bits given out, counted from the top of `high`.
  for (const ByteSet& bytes : sample_columns(table)) {
    const unsigned bits = std::bit_width(bytes.count() - 1);
    // No rank straddles the limbs, or takes the bit that marks an unknown byte.
    const unsigned begin = end < 64 && end + bits >= 64 ? 64 : end;
    if (bits > tuning::alphabet_most_bits_per_column || begin + bits > key_end) break;
    end = begin + bits;
    alphabet.high_columns_ += end < 64;
    Column& column = alphabet.columns_.emplace_back();
    for (u64 byte = 0, rank = 0; byte < bytes.size(); ++byte) {
      column[byte] = bytes[byte] ? rank++ << (128 - end) % 64 : unknown;
    }
  }
  // With no bits in use the columns are a shared prefix, which a pivot skips faster.
  if (alphabet.columns() < tuning::alphabet_fewest_columns || end == 0) return std::nullopt;
  return alphabet;
}

}  // namespace lexrow::cpu
