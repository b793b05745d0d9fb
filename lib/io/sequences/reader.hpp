#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/thread_pool.hpp"
#include "io/sequences/parser.hpp"
#include "io/text_decoder.hpp"

namespace lexrow::io::sequences {

struct ReadOptions {
  unsigned k = 0;
  QualityRule quality{};
  bool compress_homopolymers = false;
};

/// Reads one FASTA or FASTQ file, block by block and on several threads, into sequences that a
/// `KmerCounter` takes. Every k-mer of the file lies in exactly one of them, and in order.
class Reader {
 public:
  /// Errors start with `name`. A thread takes about `slice_size` bytes at a time.
  Reader(std::string name, const ReadOptions& options, base::ThreadPool& pool,
         u64 slice_size = 256 << 10);

  /// A block may end anywhere. The result is valid until the next call.
  std::span<const std::string_view> read(std::string_view block);

  /// The records begun so far.
  [[nodiscard]] u64 records() const { return parser_.totals().records; }

  /// Throws if the file ended inside a record.
  Totals finish();

 private:
  /// A part of a block, and what came of parsing it on the guess that it starts a branch.
  struct alignas(64) Slice {
    std::string_view text;
    char* out = nullptr;
    char* out_end = nullptr;  ///< Null if the branch failed.
    Parser branch;
  };

  void parse(std::string_view text);
  char* parse_with(Parser& parser, std::string_view text, char* out) const;
  void parse_in_slices(std::string_view text, char* out);
  [[nodiscard]] std::vector<Slice> cut(std::string_view text, char* out) const;
  void emit(std::string_view parsed);

  std::string name_;
  u64 overlap_;
  bool compresses_;
  base::ThreadPool& pool_;
  u64 slice_size_;
  TextDecoder decoder_;
  Parser parser_;
  std::vector<char> parsed_;
  std::string tail_;  // The last `overlap_` bytes that were parsed.
  char last_ = '\n';  // The very last.
  std::deque<std::string> seams_;
  std::vector<std::string_view> sequences_;
};

}  // namespace lexrow::io::sequences
