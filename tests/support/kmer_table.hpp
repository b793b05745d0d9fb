// The oracle for k-mer tables: it works on letters, and shares nothing with the library.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace lexrow::test {

using KmerTable = std::vector<std::pair<std::string, std::uint64_t>>;

inline KmerTable count_naively(const std::vector<std::string>& sequences, unsigned k,
                               bool canonical) {
  std::string forward;
  for (const std::string& sequence : sequences) forward += sequence + '\n';
  for (char& letter : forward) {
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    if (letter == 'U') letter = 'T';
  }
  constexpr std::string_view bases = "ACGT";
  std::string reverse(forward.rbegin(), forward.rend());
  for (char& letter : reverse) {
    if (const std::size_t i = bases.find(letter); i < 4) letter = bases[3 - i];
  }

  std::vector<std::string_view> kmers;
  for (std::size_t end = 1, run = 0; end <= forward.size(); ++end) {
    run = bases.find(forward[end - 1]) < 4 ? run + 1 : 0;
    if (run < k) continue;
    const std::string_view kmer(&forward[end - k], k);
    kmers.push_back(canonical ? std::min(kmer, {&reverse[forward.size() - end], k}) : kmer);
  }
  std::ranges::sort(kmers);
  KmerTable table;
  for (const std::string_view kmer : kmers) {
    if (table.empty() || table.back().first != kmer) table.emplace_back(kmer, 0);
    ++table.back().second;
  }
  return table;
}

}  // namespace lexrow::test
