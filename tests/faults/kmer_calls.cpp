#include <array>
#include <random>
#include <string>

#include <lexrow/kmers.hpp>

#include "faults/calls.hpp"
#include "support/kmer_table.hpp"

namespace lexrow::test {

Call count_kmers(u64 bases, u64 gap) {
  constexpr unsigned k = 21;
  constexpr u64 min_count = 2;
  std::minstd_rand random(3);
  std::string genome(bases, 0);
  for (char& base : genome) base = "ACGT"[random() % 4];
  const std::string read = genome.substr(bases / 2, bases / 10);
  genome.append(gap, 'N');

  Digest expected;
  const KmerTable table = count_naively({genome, read}, k, true);
  for (const auto& [kmer, count] : table) {
    if (count >= min_count) expected.add(kmer, count);
  }

  Call call(Memory::host);
  u64* distinct = call.result(table.size());
  call.run = [=, result = call.result(expected.value)](Context& context) {
    Digest digest;
    const auto sink = [&digest](const KmerBatch& batch) {
      std::array<char, k> letters{};
      for (u64 i = 0; i < batch.counts.size(); ++i) {
        decode_kmer(batch, i, letters.data());
        digest.add({letters.data(), k}, batch.counts[i]);
      }
    };
    KmerCounter counter(context, {.k = k, .min_count = min_count});
    counter.add(genome);
    counter.add(read);
    *distinct = counter.finish(sink).distinct;
    *result = digest.value;
  };
  return call;
}

}  // namespace lexrow::test
