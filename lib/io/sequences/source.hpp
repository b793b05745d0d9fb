#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/stream.hpp"
#include "io/input.hpp"

namespace lexrow::io::sequences {

/// The text of a sequence file of any format and compression. BAM reads as FASTQ.
class Source {
 public:
  /// BAM is read on `threads` threads, the caller's among them, but on at least two.
  Source(std::unique_ptr<Input> input, unsigned threads);
  Source(const std::string& path, unsigned threads, const Environment& environment)
      : Source(std::make_unique<Input>(path, Decompress::by_content, environment), threads) {}

  [[nodiscard]] const std::string& name() const { return input_->name(); }
  [[nodiscard]] bool is_bam() const { return bam_ != nullptr; }
  [[nodiscard]] bool has_rapidgzip() const { return input_->has_rapidgzip(); }

  /// Whether it is large, and several threads read it faster than one.
  [[nodiscard]] bool is_worth_sharing() const;

  /// Fills `buffer` unless the text ends first, and returns the number of bytes.
  u64 read(std::span<char> buffer, base::ThreadPool& pool);

 private:
  std::unique_ptr<Input> input_;
  std::unique_ptr<base::Source> bam_;
};

/// Finds a mistyped name before the files in front of it have been read.
void require_readable(std::span<const std::string> paths);

}  // namespace lexrow::io::sequences
