// The k-mers of a KFF file's sections.
#include <algorithm>
#include <array>

#include "io/kff/kff.hpp"
#include "kmers/letters.hpp"

namespace lexrow::io {
namespace {

/// As many as KMC writes by default. Sections that do not overlap merge in a time that grows with
/// the square of their number, so past this it is faster to sort the k-mers afresh.
constexpr u64 most_runs = 512;
constexpr u64 probes_per_file = 256;

/// Whether the file's share of evenly spread k-mers have zeros in front, and pass the test.
template <class Test>
bool probes_pass(std::span<const kmers::KmerRun> runs, const Test& test) {
  std::array<char, sizeof(kmers::Limbs) + sizeof(u64) + kmers::RecordLayout::slack> record{};
  kmers::Limbs kmer{};
  for (const kmers::KmerRun& run : runs) {
    const u64 probes = std::min(divide_up(probes_per_file, runs.size()), run.size);
    for (u64 i = 0, count = 0; i < probes; ++i) {
      const u64 place = run.size - 1 - run.size * i / probes;
      kmers::read_whole(*run.file, run.offset + place * run.layout.size(),
                        {record.data(), run.layout.size()});
      if (!run.layout.decode(record.data(), 1, kmer.data(), &count)) return false;
      if (!test(kmer.data(), run.layout.k)) return false;
    }
  }
  return true;
}

/// The last `bases` of the packed bytes.
void append_letters(std::string_view packed, u64 bases, u8 encoding, std::string& letters) {
  std::array<char, 4> letter_of{};
  for (int i = 0; i < 4; ++i) letter_of[encoding >> (6 - 2 * i) & 3] = "ACGT"[i];
  for (u64 i = 4 * packed.size() - bases; i < 4 * packed.size(); ++i) {
    letters += letter_of[u8(packed[i / 4]) >> (6 - 2 * (i % 4)) & 3];
  }
}

}  // namespace

bool KffContents::is_sorted_table() const {
  return unique && encoding == alphabetical_encoding &&
         std::ranges::all_of(sections, [](const KffSection& section) {
           return section.ordered && section.most_kmers == 1 && !section.has_minimizer;
         });
}

std::optional<std::vector<kmers::KmerRun>> sorted_runs(const base::File& file,
                                                       const KffContents& contents) {
  if (!contents.is_sorted_table() || contents.sections.size() > most_runs) return std::nullopt;
  std::vector<kmers::KmerRun> runs;
  for (const KffSection& section : contents.sections) {
    const kmers::RecordLayout layout{contents.k, static_cast<unsigned>(section.data_size)};
    runs.push_back({&file, layout, section.offset, section.blocks});
  }
  // The format lets a writer fill the bits in front of a k-mer at will, and choose either strand as
  // the canonical one. A writer that does so shows it in many records.
  const auto plain = [&](const u64* kmer, unsigned k) {
    return !contents.canonical || kmers::is_canonical(kmer, k);
  };
  return probes_pass(runs, plain) ? std::optional(std::move(runs)) : std::nullopt;
}

bool look_compressed(std::span<const kmers::KmerRun> runs) {
  u64 size = 0;
  for (const kmers::KmerRun& run : runs) size += run.size;
  return size >= kmers::witnesses_of_compression &&
         probes_pass(runs,
                     [](const u64* kmer, unsigned k) { return !kmers::has_homopolymer(kmer, k); });
}

void expand_blocks(const base::File& file, const KffContents& contents, u64 batch_size,
                   const KmerCounter::Sink& sink) {
  const unsigned k = contents.k;
  std::vector<u64> kmers;
  std::vector<u64> counts;
  const auto flush = [&] {
    if (!counts.empty()) sink({k, kmers, counts});
    kmers.clear();
    counts.clear();
  };
  std::string letters;
  for (const KffSection& section : contents.sections) {
    std::string minimizer;
    append_letters(section.minimizer, section.minimizer_length, contents.encoding, minimizer);
    KffCursor cursor(file, section.offset);
    for (u64 i = 0; i < section.blocks; ++i) {
      const KffSection::Block block = section.read_block(cursor);
      letters.clear();
      append_letters(cursor.take(divide_up(block.bases, 4)), block.bases, contents.encoding,
                     letters);
      letters.insert(block.minimizer_place, minimizer);
      for (u64 done = 0; done < block.kmers;) {
        const u64 size = std::min(block.kmers - done, batch_size - counts.size());
        const u64 end = kmers.size();
        kmers.resize(end + size * kmer_limbs(k));
        kmers::extract_kmers({&letters[done], size + k - 1}, k, contents.canonical, &kmers[end]);
        for (u64 j = 0; j < size; ++j) {
          counts.push_back(section.data_size == 0 ? 1 : cursor.number(section.data_size));
          if (counts.back() == 0) cursor.fail("a k-mer has a count of 0");
        }
        done += size;
        if (counts.size() == batch_size) flush();
      }
    }
  }
  flush();
}

}  // namespace lexrow::io
