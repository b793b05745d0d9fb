// Counts the 21-mers of FASTA or FASTQ files, gzipped or not, into a KFF table, and looks one up.
//
//   example_kmer_file table.kff reads_1.fq.gz reads_2.fq.gz
#include <iostream>
#include <stdexcept>

#include <lexrow/io/kmer_table.hpp>
#include <lexrow/io/sequences.hpp>

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: example_kmer_file TABLE FILE...");
  lexrow::Context context;
  lexrow::KmerCounter counter(context, {.k = 21});
  lexrow::io::add_sequences(context, counter, {argv + 2, argv + argc});
  std::cout << lexrow::io::save_kmers(context, counter, argv[1]).distinct << " distinct\n";

  const auto table = lexrow::io::KmerTable::open(context, argv[1]);
  const std::string_view poly_a[] = {"AAAAAAAAAAAAAAAAAAAAA"};
  std::cout << table.lookup(context, poly_a)[0] << " of A alone\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
