#include "sequences/reader.hpp"

#include <algorithm>
#include <utility>

#include <lexrow/error.hpp>

namespace lexrow::sequences {
namespace {

/// Enough, as a rule, for the parser to learn the format.
constexpr u64 opening_size = 64;

template <class Call>
void naming_errors(const std::string& name, const Call& call) {
  try {
    call();
  } catch (const Error& error) {
    throw Error(error.code(), name + ": " + error.what());
  }
}

}  // namespace

Reader::Reader(std::string name, unsigned k, core::ThreadPool& pool, u64 piece_size)
    : name_(std::move(name)), overlap_(k - 1), pool_(pool), piece_size_(piece_size) {}

std::span<const std::string_view> Reader::read(std::string_view chunk) {
  naming_errors(name_, [&] { parse(decoder_.decode(chunk)); });
  return sequences_;
}

Totals Reader::finish() {
  naming_errors(name_, [&] {
    parse(decoder_.finish());  // That is never a base, but it may be an error.
    parser_.finish();
  });
  return parser_.totals();
}

void Reader::parse(std::string_view text) {
  sequences_.clear();
  seams_.clear();
  if (parsed_.size() < text.size()) parsed_.resize(text.size());
  const u64 opening = records() == 0 ? std::min(opening_size, text.size()) : 0;
  emit({parsed_.data(), parser_.parse(text.substr(0, opening), parsed_.data())});
  parse_in_pieces(text.substr(opening), parsed_.data() + opening);
}

// A branch counts only if the true parser arrives at its start in the state that it assumed. Any
// other piece is parsed again, which also gives an error its right record number.
void Reader::parse_in_pieces(std::string_view text, char* out) {
  std::vector<Piece> pieces = cut(text, out);
  pool_.for_each(pieces.size(), [&](u64 i, unsigned /*thread*/) {
    Piece& piece = pieces[i];
    try {
      piece.out_end = (i == 0 ? parser_ : piece.branch).parse(piece.text, piece.out);
    } catch (const Error&) {
      if (i == 0) throw;
    }
  });
  emit({out, pieces[0].out_end});
  for (Piece& piece : std::span(pieces).subspan(1)) {
    if (piece.out_end != nullptr && parser_.meets_branch()) {
      parser_.join(std::move(piece.branch));
    } else {
      piece.out_end = parser_.parse(piece.text, piece.out);
    }
    emit({piece.out, piece.out_end});
  }
}

std::vector<Reader::Piece> Reader::cut(std::string_view text, char* out) const {
  std::vector<Piece> pieces;
  u64 begin = 0;
  const auto end_piece = [&](u64 end) {
    pieces.push_back({text.substr(begin, end - begin), out + begin, nullptr, parser_.branch()});
    begin = end;
  };
  for (u64 place = piece_size_; pool_.size() > 1 && place < text.size(); place += piece_size_) {
    const u64 start = parser_.guess_branch_start(text.substr(place, piece_size_));
    if (start != std::string_view::npos) end_piece(place + start);
  }
  end_piece(text.size());
  return pieces;
}

// The k-mers that span two pieces go in a seam, which has too few bases of either to hold others.
void Reader::emit(std::string_view parsed) {
  if (parsed.empty()) return;
  sequences_.push_back(seams_.emplace_back(tail_ + std::string(parsed.substr(0, overlap_))));
  sequences_.push_back(parsed);
  tail_ += parsed.substr(parsed.size() - std::min<u64>(parsed.size(), overlap_));
  tail_.erase(0, tail_.size() - std::min<u64>(tail_.size(), overlap_));
}

}  // namespace lexrow::sequences
