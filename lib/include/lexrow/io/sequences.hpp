// Counting the k-mers of sequence files. It is part of lexrow::io.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/context.hpp>
#include <lexrow/kmers.hpp>

namespace lexrow::io {

struct SequenceOptions {
  unsigned min_quality = 0;  ///< Bases below this Phred quality, at most 93, read as N.
  /// Is told of a file that holds no record, or looks like protein.
  std::function<void(std::string_view note)> on_note{};
};

struct SequenceSummary {
  std::uint64_t records = 0;
  std::uint64_t bases = 0;    ///< Every symbol of every sequence.
  std::uint64_t skipped = 0;  ///< Those that no k-mer holds, for their letter or their quality.
};

/// Adds the sequences of FASTA, FASTQ and BAM files to a counter of the same context. The content
/// tells the format and the compression. "-" is standard input.
SequenceSummary add_sequences(Context& context, KmerCounter& counter,
                              const std::vector<std::string>& paths,
                              const SequenceOptions& options = {});

}  // namespace lexrow::io
