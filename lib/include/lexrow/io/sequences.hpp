// Reading FASTA, FASTQ and BAM files, and counting their k-mers. It is part of lexrow::io.
//
// The content tells the format and the compression. "-" is standard input.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/context.hpp>
#include <lexrow/io/files.hpp>
#include <lexrow/kmers.hpp>

namespace lexrow::io {

inline constexpr unsigned highest_quality = 93;

struct SequenceOptions {
  unsigned min_quality = 0;  ///< Bases below this Phred quality read as N.
  /// Is told of a file that holds no record or looks like protein, in place of the observer.
  std::function<void(std::string_view note)> on_note{};
  /// What FASTQ adds to a quality: 33 or 64. 0 means 33, and refuses a file that looks like 64.
  unsigned phred_offset = 0;
};

struct SequenceSummary {
  std::uint64_t records = 0;
  std::uint64_t bases = 0;    ///< Every symbol of every sequence.
  std::uint64_t skipped = 0;  ///< Those that no k-mer holds, for their letter or their quality.
};

/// Adds the sequences to a counter of the same context.
SequenceSummary add_sequences(Context& context, KmerCounter& counter,
                              const std::vector<std::string>& paths,
                              const SequenceOptions& options = {});
SequenceSummary add_sequences(Context& context, KmerCounter& counter, Stream& stream,
                              const SequenceOptions& options = {});

/// A figure for `KmerOptions::expected_bases`, from the names and sizes alone.
std::uint64_t estimate_bases(const std::vector<std::string>& paths);

struct SequenceRecord {
  std::string_view title;     ///< Without its '>' or '@'.
  std::string_view sequence;  ///< Without line ends or blanks.
  std::string_view text;      ///< The whole record as it came. BAM reads as FASTQ, UTF-16 as UTF-8.

  /// The title's first word.
  [[nodiscard]] std::string_view name() const {
    std::size_t size = 0;
    while (size < title.size() && title[size] != ' ' && title[size] != '\t') ++size;
    return title.substr(0, size);
  }
};

/// The records of one file. The context must outlive the reader, and the two count as one object
/// between threads.
class SequenceReader {
 public:
  SequenceReader(Context& context, const std::string& path);
  SequenceReader(SequenceReader&&) noexcept;
  SequenceReader& operator=(SequenceReader&&) noexcept;
  ~SequenceReader();

  /// The next records, a few megabytes at a time, and none only at the end. They are valid until
  /// the next call. After an error the reader takes no more calls.
  std::span<const SequenceRecord> read();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lexrow::io
