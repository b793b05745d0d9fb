// Lets other threads parse later parts of a text before the parser gets there.
#include <algorithm>
#include <utility>

#include "io/sequences/parser.hpp"

namespace lexrow::io::sequences {
namespace {

constexpr u64 npos = std::string_view::npos;

/// The start of the line after the one that holds `place`, or `npos`.
u64 next_line(std::string_view text, u64 place) {
  const u64 newline = text.find('\n', place);
  return newline == npos || newline + 1 == text.size() ? npos : newline + 1;
}

}  // namespace

Totals& Totals::operator+=(const Totals& other) {
  records += other.records;
  bases += other.bases;
  skipped += other.skipped;
  amino_acids += other.amino_acids;
  lowest_quality = std::min(lowest_quality, other.lowest_quality);
  highest_quality = std::max(highest_quality, other.highest_quality);
  return *this;
}

// Any line of FASTA will do. A FASTQ quality may start with '@' too, but in records of four lines
// only a title has a '+' two lines down.
u64 Parser::guess_branch_start(std::string_view text) const {
  constexpr unsigned most_lines = 8;
  if (format_ == Format::unknown || ending_ != Ending::line_feed) return npos;
  u64 line = next_line(text, 0);
  if (format_ == Format::fasta) return line;
  for (unsigned i = 0; i < most_lines && line != npos; ++i, line = next_line(text, line)) {
    if (text[line] != '@') continue;
    const u64 separator = next_line(text, next_line(text, line));
    if (separator != npos && text[separator] == '+') return line;
  }
  return npos;
}

Parser Parser::branch() const {
  Parser parser(quality_);
  parser.ending_ = ending_;
  parser.format_ = format_;
  parser.part_ = format_ == Format::fasta ? Part::sequence : Part::record;
  return parser;
}

bool Parser::meets_branch() const { return !inside_line_ && part_ == branch().part_; }

void Parser::join(Parser branch) {
  branch.totals_ += totals_;
  *this = std::move(branch);
}

}  // namespace lexrow::io::sequences
