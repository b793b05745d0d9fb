// Prints the canonical 3-mers of two reads, in sorted order and with their counts.
#include <iostream>
#include <string>

#include <lexrow/lexrow.hpp>

int main() {
  lexrow::Context context;
  lexrow::KmerCounter counter(context, {.k = 3});
  counter.add("ACGTACG");
  counter.add("TTTNAAA");

  counter.finish([](const lexrow::KmerBatch& batch) {
    std::string letters(batch.k, ' ');
    for (std::size_t i = 0; i < batch.counts.size(); ++i) {
      lexrow::decode_kmer(batch, i, letters.data());
      std::cout << letters << ' ' << batch.counts[i] << '\n';
    }
  });
}
