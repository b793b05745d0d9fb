#include "io/sequences/reader.hpp"

#include <algorithm>
#include <utility>

#include <lexrow/error.hpp>

#include "kmers/letters.hpp"

namespace lexrow::io::sequences {
namespace {

/// Enough, as a rule, for the parser to learn the format and the line ends.
constexpr u64 opening_size = 256;
/// So many show the range of a file's qualities, and a long job need not fail at its end.
constexpr u64 bases_to_judge_qualities = 100'000'000;

template <class Call>
void naming_errors(const std::string& name, const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    throw Error(error.code(), name + ": " + error.what());
  }
}

}  // namespace

Reader::Reader(std::string name, const ReadOptions& options, base::ThreadPool& pool, u64 slice_size)
    : name_(std::move(name)),
      overlap_(options.k - 1),
      compresses_(options.compress_homopolymers),
      pool_(pool),
      slice_size_(slice_size),
      parser_(options.quality) {}

std::span<const std::string_view> Reader::read(std::string_view block) {
  naming_errors(name_, [&] {
    parse(decoder_.decode(block));
    if (parser_.totals().bases > bases_to_judge_qualities) parser_.check_quality_offset();
  });
  return sequences_;
}

Totals Reader::finish() {
  naming_errors(name_, [&] {
    parse(decoder_.finish());  // That is never a base, but it may be an error.
    parser_.finish();
    parser_.check_quality_offset();
  });
  return parser_.totals();
}

void Reader::parse(std::string_view text) {
  sequences_.clear();
  seams_.clear();
  if (parsed_.size() < text.size()) parsed_.resize(text.size());
  const u64 opening = records() == 0 ? std::min(opening_size, text.size()) : 0;
  emit({parsed_.data(), parse_with(parser_, text.substr(0, opening), parsed_.data())});
  parse_in_slices(text.substr(opening), parsed_.data() + opening);
}

char* Reader::parse_with(Parser& parser, std::string_view text, char* out) const {
  char* const end = parser.parse(text, out);
  return compresses_ ? kmers::compress_homopolymers({out, end}, out) : end;
}

// A branch counts only if the true parser arrives at its start in the state that it assumed. Any
// other slice is parsed again, which also gives an error its right record number.
void Reader::parse_in_slices(std::string_view text, char* out) {
  std::vector<Slice> slices = cut(text, out);
  pool_.for_each(slices.size(), [&](u64 i, unsigned /*thread*/) {
    Slice& slice = slices[i];
    try {
      slice.out_end = parse_with(i == 0 ? parser_ : slice.branch, slice.text, slice.out);
    } catch (const Error&) {
      if (i == 0) throw;
    }
  });
  emit({out, slices[0].out_end});
  for (Slice& slice : std::span(slices).subspan(1)) {
    if (slice.out_end != nullptr && parser_.meets_branch()) {
      parser_.join(std::move(slice.branch));
    } else {
      slice.out_end = parse_with(parser_, slice.text, slice.out);
    }
    emit({slice.out, slice.out_end});
  }
}

std::vector<Reader::Slice> Reader::cut(std::string_view text, char* out) const {
  std::vector<Slice> slices;
  u64 begin = 0;
  const auto end_slice = [&](u64 end) {
    slices.push_back({text.substr(begin, end - begin), out + begin, nullptr, parser_.branch()});
    begin = end;
  };
  for (u64 place = slice_size_; pool_.size() > 1 && place < text.size(); place += slice_size_) {
    const u64 start = parser_.guess_branch_start(text.substr(place, slice_size_));
    if (start != std::string_view::npos) end_slice(place + start);
  }
  end_slice(text.size());
  return slices;
}

// The k-mers that span two slices go in a seam, which has too few bases of either to hold others.
void Reader::emit(std::string_view parsed) {
  const bool run_goes_on =
      compresses_ && !parsed.empty() && kmers::has_homopolymer(std::string{last_, parsed.front()});
  parsed.remove_prefix(run_goes_on ? 1 : 0);
  if (parsed.empty()) return;
  last_ = parsed.back();
  sequences_.push_back(seams_.emplace_back(tail_ + std::string(parsed.substr(0, overlap_))));
  sequences_.push_back(parsed);
  tail_ += parsed.substr(parsed.size() - std::min<u64>(parsed.size(), overlap_));
  tail_.erase(0, tail_.size() - std::min<u64>(tail_.size(), overlap_));
}

}  // namespace lexrow::io::sequences
