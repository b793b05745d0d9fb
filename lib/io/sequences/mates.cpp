#include "io/sequences/mates.hpp"

#include <algorithm>
#include <cctype>

#include "base/failure.hpp"

namespace lexrow::io::sequences {
namespace {

/// In a file that is sorted by position, mates lie far closer than this.
constexpr u64 most_lone_mates = 1 << 16;

/// A read's title, if that says which mate it is: "NAME/1", or Illumina's "NAME 1:...".
struct Mate {
  std::string_view fragment;
  char number = 0;

  explicit Mate(const SequenceRecord& read) : fragment(read.name()) {
    const std::string_view rest = read.title.substr(fragment.size());
    if (fragment.ends_with("/1") || fragment.ends_with("/2")) {
      number = fragment.back();
      fragment.remove_suffix(2);
    } else if (rest.starts_with(" 1:") || rest.starts_with(" 2:")) {
      number = rest[1];
    }
  }

  [[nodiscard]] bool pairs_with(const Mate& other) const {
    return number != 0 && other.number != 0 && number != other.number && fragment == other.fragment;
  }
};

/// The names of mates in two files are the same, or differ in an ending such as /1, .2 or _R2.
bool names_match(std::string_view a, std::string_view b) {
  if (a == b) return true;
  const auto stem = [](std::string_view name) {
    if (name.empty() || name.back() < '1' || name.back() > '4') return std::string_view();
    name.remove_suffix(name.substr(0, name.size() - 1).ends_with('R') ? 2 : 1);
    return !name.empty() && std::ispunct(u8(name.back())) != 0 ? name : std::string_view();
  };
  return !stem(a).empty() && stem(a) == stem(b);
}

}  // namespace

Fragments::Fragments(std::span<const std::string> paths, const Environment& environment) {
  for (const std::string& path : paths) files_.emplace_back(path, environment);
}

bool Fragments::advance() {
  before_ += used_;
  for (Records& file : files_) file.advance(used_);
  reads_.clear();
  starts_.assign(1, 0);
  files_.size() == 2 ? pair_files() : pair_neighbours();
  return size() > 0;
}

void Fragments::pair_files() {
  const bool first_has_fewer = files_[0].size() < files_[1].size();
  const Records& fewer = files_[first_has_fewer ? 0 : 1];
  const Records& more = files_[first_has_fewer ? 1 : 0];
  used_ = fewer.size();
  if (used_ == 0 && more.size() > 0) {
    fail_malformed(fewer.name(), "it ends after " + std::to_string(before_) +
                                     " records, and its mates in " + more.name() + " go on");
  }
  for (u64 i = 0; i < used_; ++i) {
    const std::string_view first = reads_.emplace_back(files_[0][i]).name();
    const std::string_view second = reads_.emplace_back(files_[1][i]).name();
    if (!names_match(first, second)) {
      fail_malformed(files_[1].name() + ", record " + std::to_string(before_ + i + 1),
                     quote(second) + " is not the mate of " + quote(first) + " in " +
                         files_[0].name() + ": their names differ");
    }
    starts_.push_back(reads_.size());
  }
}

// The last record waits for its neighbour, unless the file ends.
void Fragments::pair_neighbours() {
  const Records& file = files_.front();
  for (u64 i = 0; i < file.size(); ++i) reads_.push_back(file[i]);
  for (used_ = 0; used_ + (file.ended() ? 0 : 1) < reads_.size(); starts_.push_back(used_)) {
    const Mate mate(reads_[used_++]);
    if (used_ < reads_.size() && mate.pairs_with(Mate(reads_[used_]))) {
      ++used_;
    } else if (mate.number != 0 && file.is_bam()) {
      note_lone_mate(mate.fragment);
    }
  }
  reads_.resize(used_);
}

void Fragments::note_lone_mate(std::string_view name) {
  if (lone_mates_.size() == most_lone_mates) lone_mates_.clear();
  if (lone_mates_.emplace(name).second) return;
  fail_malformed(files_.front().name(),
                 "the mates of " + quote(name) +
                     " are not neighbours; put them together with 'samtools collate'");
}

}  // namespace lexrow::io::sequences
