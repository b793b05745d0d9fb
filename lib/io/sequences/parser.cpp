#include "io/sequences/parser.hpp"

#include <algorithm>
#include <utility>

#include <lexrow/error.hpp>

#include "kmers/letters.hpp"

namespace lexrow::io::sequences {
namespace {

using kmers::is_base;

constexpr u64 npos = std::string_view::npos;
/// Of a title, only this much is kept to compare with the one after '+'.
constexpr u64 longest_name = 4096;
/// What a sequence may hold besides letters: gaps, stops and unknowns.
constexpr std::string_view gap_symbols = "-.*?~";

/// Phred+64 runs from ';', which only Solexa's files reach, to 'j'. Phred+33 mostly ends at 'K',
/// and the long reads that go higher have low qualities too.
constexpr u8 lowest_of_phred64 = ';';
constexpr u8 highest_of_phred64 = 'j';
constexpr u8 usual_highest_of_phred33 = 'K';

bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; }
bool is_visible(u8 byte) { return byte >= '!' && byte <= '~'; }

template <class Predicate>
bool holds_for_all(std::string_view text, Predicate predicate) {
  u8 all = 1;
  for (const u8 byte : text) all &= predicate(byte);
  return all != 0;
}

std::string_view without_trailing_blanks(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string describe(u8 byte) {
  if (is_visible(byte)) return {'\'', static_cast<char>(byte), '\''};
  if (byte == '\r') return "a carriage return";
  if (is_blank(static_cast<char>(byte))) return "a blank";
  if (byte == 0) return "a NUL (is it UTF-16 without a byte order mark?)";
  if (byte == 0x1A) return "a Ctrl-Z";
  return "a byte of value " + std::to_string(byte) + (byte > 0x7F ? " (not ASCII)" : "");
}

}  // namespace

const char* Totals::doubt() const {
  if (records == 0) return " holds no record";
  // The letters that are no nucleotide code make up a third of a typical protein.
  const bool protein = amino_acids > bases / 10;
  return protein ? " looks like protein; only A, C, G, T and U are counted" : nullptr;
}

char* Parser::parse(std::string_view text, char* out, std::vector<RecordStart>* starts) {
  out_ = out;
  while (!text.empty()) {
    if (part_ == Part::record && take_plain_record(text, starts)) continue;
    const u64 newline = ending_ == Ending::line_feed ? text.find('\n') : text.find_first_of("\r\n");
    std::string_view fragment = text.substr(0, newline);
    if (!inside_line_) start_line(fragment, starts);
    if (inside_line_) take(fragment);
    if (newline == npos) break;
    note_ending(text[newline]);
    end_line();
    text.remove_prefix(newline + 1);
  }
  return out_;
}

// Nearly all of FASTQ is records of four lines with nothing but bases, and those need no state.
bool Parser::take_plain_record(std::string_view& text, std::vector<RecordStart>* starts) {
  if (format_ != Format::fastq || ending_ != Ending::line_feed || holds_bases()) return false;
  std::string_view rest = text;
  const auto take_line = [&rest](u64 size) {
    const std::string_view line = rest.substr(0, size);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    return line;
  };
  const std::string_view title = take_line(rest.find('\n'));
  if (!title.starts_with('@') || title.find('\r') != npos) return false;
  const std::string_view bases = take_line(rest.find('\n'));
  const std::string_view separator = take_line(rest.starts_with("+\n") ? 1 : rest.find('\n'));
  if (!separator.starts_with('+') || rest.size() <= bases.size() || rest[bases.size()] != '\n')
    return false;
  if (separator.size() > 1 && separator.substr(1) != title.substr(1)) return false;
  const std::string_view quality = take_line(bases.size());
  u8 is_plain = 1;
  for (u64 i = 0; i < bases.size(); ++i)
    is_plain &= u8{is_base(bases[i])} & u8{is_visible(quality[i])};
  if (is_plain == 0) return false;

  if (starts != nullptr) starts->push_back({&text.front(), out_});
  ++totals_.records;
  totals_.bases += bases.size();
  *out_ = '\n';
  out_ = std::ranges::copy(bases, out_ + 1).out;
  text = rest;
  return true;
}

void Parser::finish() {
  end_line();
  if (format_ != Format::fastq || part_ == Part::record) return;
  fail(part_ == Part::quality ? "the quality is shorter than the sequence"
                              : "the input ends before the record's '+' line");
}

void Parser::check_quality_offset() const {
  const u8 lowest = totals_.lowest_quality;
  const u8 highest = totals_.highest_quality;
  const bool like_64 = lowest >= lowest_of_phred64 && highest > usual_highest_of_phred33 &&
                       highest <= highest_of_phred64;
  if (quality_.offset != 0 || !like_64 || lowest >= 64 + quality_.least) return;
  throw Error(ErrorCode::malformed_input,
              "the qualities run from " + describe(lowest) + " to " + describe(highest) +
                  ", which looks like Phred+64; give `phred_offset = 64`, or 33");
}

void Parser::note_ending(char byte) {
  if (ending_ != Ending::unknown && ending_ != Ending::after_return) return;
  ending_ = byte == '\n' ? Ending::line_feed : Ending::after_return;
}

// A line starts with its first byte that is not blank, so a blank line is no line at all.
void Parser::start_line(std::string_view& line, std::vector<RecordStart>* starts) {
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  if (line.empty()) return;
  inside_line_ = true;
  if (ending_ == Ending::after_return) ending_ = Ending::carriage_return;
  const char marker = line.front();
  if (marker == ';' && format_ != Format::fastq) {
    part_ = Part::comment;
  } else if (part_ == Part::record || (format_ == Format::fasta && marker == '>')) {
    if (starts != nullptr) starts->push_back({&line.front(), out_});
    start_record(marker);
    line.remove_prefix(1);
  } else if (part_ == Part::sequence && format_ == Format::fastq && marker == '+') {
    part_ = Part::separator;
    line.remove_prefix(1);
  }
}

void Parser::start_record(char marker) {
  ++totals_.records;
  if (format_ == Format::unknown && marker != '>' && marker != '@') {
    fail("FASTA starts with '>' and FASTQ with '@', but this starts with " + describe(marker));
  }
  if (format_ == Format::unknown) format_ = marker == '>' ? Format::fasta : Format::fastq;
  if (format_ == Format::fastq && marker != '@') {
    fail("the title starts with " + describe(marker) + " in place of '@'");
  }
  part_ = Part::title;
  length_ = quality_length_ = 0;
  title_.clear();
  separator_.clear();
  held_.clear();
  *out_++ = '\n';
}

// Blanks at the end of a fragment are known to be trailing only when the line ends.
void Parser::take(std::string_view fragment) {
  const std::string_view content = without_trailing_blanks(fragment);
  if (!content.empty() && blank_ != 0) check_inner_blank(std::exchange(blank_, 0));
  if (part_ == Part::sequence) {
    take_sequence(content);
  } else if (part_ == Part::quality) {
    take_quality(content);
  } else {
    if (content.find('\r') != npos) check_inner_blank('\r');
    std::string& name = part_ == Part::separator ? separator_ : title_;
    name += fragment.substr(0, longest_name - name.size());
  }
  for (const char blank : fragment.substr(content.size())) {
    if (blank_ != '\r') blank_ = blank;
  }
}

// FASTA may group its letters with blanks. In FASTQ they would leave the lengths in doubt.
void Parser::check_inner_blank(char blank) const {
  if (blank == '\r') fail("a carriage return inside a line, in a file whose lines end with LF");
  if (part_ == Part::quality) fail("a blank inside the quality");
  if (part_ == Part::sequence && format_ == Format::fastq) fail("a blank inside the sequence");
}

void Parser::take_sequence(std::string_view content) {
  char* const begin = out_;
  if (holds_for_all(content, [](u8 byte) { return is_base(byte); })) {
    out_ = std::ranges::copy(content, out_).out;
  } else {
    for (const char symbol : content) take_symbol(symbol);
  }
  length_ += out_ - begin;
  totals_.bases += out_ - begin;
  if (holds_bases()) held_.append(begin, std::exchange(out_, begin));
}

void Parser::take_symbol(char symbol) {
  if (is_blank(symbol)) return check_inner_blank(symbol);
  *out_++ = symbol;
  if (is_base(symbol)) return;
  ++totals_.skipped;
  const char lower = static_cast<char>(symbol | 0x20);
  if (lower >= 'a' && lower <= 'z') {
    totals_.amino_acids += std::ranges::count(std::string_view("efilpq"), lower);
  } else if (gap_symbols.find(symbol) == npos) {
    fail(describe(symbol) + " in the sequence");
  }
}

void Parser::take_quality(std::string_view content) {
  // What comes first in the text is reported first, wherever the text was cut.
  const std::string_view wanted = content.substr(0, length_ - quality_length_);
  if (!holds_for_all(wanted, [](u8 byte) { return is_visible(byte); })) {
    const char wrong = *std::ranges::find_if_not(wanted, is_visible);
    if (is_blank(wrong)) check_inner_blank(wrong);
    fail(describe(wrong) + " in the quality");
  }
  if (wanted.size() < content.size()) {
    if (is_blank(content[wanted.size()])) check_inner_blank(content[wanted.size()]);
    fail("the quality and the sequence differ in length");
  }
  if (holds_bases()) release_bases(content);
  quality_length_ += content.size();
}

void Parser::release_bases(std::string_view quality) {
  const char* const bases = &held_[quality_length_];
  const u8 least = std::max(quality_.offset, 33U) + quality_.least;
  char* const out = out_;
  u64 masked = 0;
  u8 lowest = totals_.lowest_quality;
  u8 highest = totals_.highest_quality;
  for (u64 i = 0; i < quality.size(); ++i) {
    const u8 low = u8(quality[i]) < least;
    masked += low & u8(is_base(bases[i]));
    out[i] = low != 0 ? 'N' : bases[i];
    lowest = std::min<u8>(lowest, quality[i]);
    highest = std::max<u8>(highest, quality[i]);
  }
  out_ += quality.size();
  totals_.skipped += masked;
  totals_.lowest_quality = lowest;
  totals_.highest_quality = highest;
  if (quality_.offset == 64 && lowest < lowest_of_phred64)
    fail("a quality is too low for Phred+64");
}

void Parser::end_line() {
  if (!std::exchange(inside_line_, false)) return;
  blank_ = 0;
  if (part_ == Part::separator) {
    const std::string_view repeated = without_trailing_blanks(separator_);
    // Tools that add to a title, as fastp does, leave the old one after '+'.
    const std::string_view title = without_trailing_blanks(title_);
    const bool matches = title.starts_with(repeated) &&
                         (title.size() == repeated.size() || is_blank(title[repeated.size()]));
    if (!repeated.empty() && !matches) {
      fail("the title after '+' is not the one after '@'");
    }
    part_ = Part::quality;
  }
  if (part_ == Part::quality) {
    if (quality_length_ == length_) part_ = Part::record;
  } else {
    part_ = format_ == Format::unknown ? Part::record : Part::sequence;
  }
}

void Parser::fail(const std::string& problem) const {
  throw Error(ErrorCode::malformed_input,
              "record " + std::to_string(std::max<u64>(totals_.records, 1)) + ": " + problem);
}

}  // namespace lexrow::io::sequences
