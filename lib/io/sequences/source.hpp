#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/input.hpp"

namespace lexrow::io::sequences {

/// The text of a sequence file of any format and compression. BAM reads as FASTQ.
class Source {
 public:
  /// BAM is read on `threads` threads, the caller's among them, but on at least two.
  Source(const std::string& path, unsigned threads, const Environment& environment);

  [[nodiscard]] const std::string& name() const { return input_.name(); }

  /// Whether it is large, and several threads read it faster than one.
  [[nodiscard]] bool is_worth_sharing() const;

  /// Fills `buffer` unless the text ends first, and returns the number of bytes.
  u64 read(std::span<char> buffer, base::ThreadPool& pool);

 private:
  Input input_;
  std::unique_ptr<Decoder> bam_;
};

/// Names the format of a file that starts like one that is often mistaken for FASTA or FASTQ.
void refuse_other_formats(std::string_view start, const std::string& name);

/// Finds a mistyped name before the files in front of it have been read.
void require_readable(std::span<const std::string> paths);

/// A rough figure from the name and the size alone. A pipe counts for nothing.
u64 estimate_bases(const std::string& path);

}  // namespace lexrow::io::sequences
