#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/basics.hpp"

namespace lexrow::io::sequences {

/// A FASTQ base below `least` becomes N.
struct QualityRule {
  unsigned least = 0;
  unsigned offset = 0;  ///< As `SequenceOptions::phred_offset`.
};

struct Totals {
  u64 records = 0;
  u64 bases = 0;            ///< Every symbol of every sequence.
  u64 skipped = 0;          ///< Those other than A, C, G, T and U.
  u64 amino_acids = 0;      ///< The letters that are no nucleotide code: E, F, I, L, P and Q.
  u8 lowest_quality = 255;  ///< As a character, among those that a `QualityRule` has judged.
  u8 highest_quality = 0;

  Totals& operator+=(const Totals& other);

  /// The rest of a warning that starts with the file's name, or null if there is none to give.
  [[nodiscard]] const char* doubt() const;
};

/// Turns FASTA or FASTQ into the bare sequences, with a newline before each. The text may be cut
/// anywhere, and the memory used does not grow with a record. A malformed record throws
/// `malformed_input`, with a message that starts "record N: ".
class Parser {
 public:
  struct RecordStart {
    const char* title;  ///< Its '>' or '@'.
    const char* out;    ///< The newline in front of its sequence.
  };

  /// Under a rule, a FASTQ record is held until its quality comes.
  explicit Parser(QualityRule quality = {}) : quality_(quality) {}

  /// Writes at most `text.size()` bytes to `out`, and returns their end.
  char* parse(std::string_view text, char* out, std::vector<RecordStart>* starts = nullptr);

  /// Throws if the text ended inside a record.
  void finish();

  /// Throws if the qualities so far leave their offset in doubt, and the result depends on it.
  void check_quality_offset() const;

  [[nodiscard]] const Totals& totals() const { return totals_; }

  // The rest lets other threads parse later parts of the text before this parser gets there.

  /// The first place in `text` where a `branch` seems able to start, or `npos`.
  [[nodiscard]] u64 guess_branch_start(std::string_view text) const;
  [[nodiscard]] Parser branch() const;
  /// Whether this parser stands where a branch assumes that it starts, so the guess was right.
  [[nodiscard]] bool meets_branch() const;
  /// Goes on from where the branch ended.
  void join(Parser branch);

 private:
  enum class Format { unknown, fasta, fastq };
  /// What the current line is, or between lines what the next should be.
  enum class Part { record, title, sequence, separator, quality, comment };
  /// The first line's end tells. Only where that is a lone carriage return do those end lines.
  enum class Ending { unknown, after_return, line_feed, carriage_return };

  bool take_plain_record(std::string_view& text, std::vector<RecordStart>* starts);
  void note_ending(char byte);
  void start_line(std::string_view& line, std::vector<RecordStart>* starts);
  void start_record(char marker);
  void take(std::string_view fragment);
  void check_inner_blank(char blank) const;
  void take_sequence(std::string_view content);
  void take_symbol(char symbol);
  void take_quality(std::string_view content);
  void release_bases(std::string_view quality);
  [[nodiscard]] bool holds_bases() const { return quality_.least > 0 && format_ == Format::fastq; }
  void end_line();
  [[noreturn]] void fail(const std::string& problem) const;

  QualityRule quality_;
  Ending ending_ = Ending::unknown;
  Format format_ = Format::unknown;
  Part part_ = Part::record;
  bool inside_line_ = false;
  char blank_ = 0;  // Ends the part of the line seen so far. A carriage return outranks the others.
  u64 length_ = 0;
  u64 quality_length_ = 0;
  std::string title_;
  std::string separator_;
  std::string held_;  // The bases that wait for their qualities.
  char* out_ = nullptr;
  Totals totals_;
};

}  // namespace lexrow::io::sequences
