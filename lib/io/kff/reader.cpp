#include <algorithm>
#include <bit>
#include <map>

#include "base/failure.hpp"
#include "io/kff/kff.hpp"

namespace lexrow::io {
namespace {

constexpr u64 buffer_size = 4 << 10;
constexpr u64 longest_name = 1024;

/// The bytes of a field that the format sizes as "log2(values) bits".
u64 field_bytes(u64 values) { return divide_up(std::bit_width(values - 1), 8); }

class ContentsReader {
 public:
  explicit ContentsReader(const base::File& file) : cursor_(file, 0) {}

  KffContents read() {
    read_header();
    while (cursor_.left() > kff_mark.size()) {
      const char type = cursor_.take(1).front();
      if (type == 'v') {
        read_variables();
      } else if (type == 'i') {
        cursor_.skip(cursor_.number(8), 9);
        cursor_.skip(1, 8);
      } else if (type == 'r' || type == 'm') {
        read_section(type == 'm');
      } else {
        cursor_.fail("a section has the unknown type " + quote({&type, 1}));
      }
    }
    if (cursor_.take(kff_mark.size()) != kff_mark) cursor_.fail("it is truncated");
    if (contents_.sections.empty() && variables_.contains("k")) contents_.k = checked_k();
    contents_.compressed = variables_[compressed_variable] != 0;
    return std::move(contents_);
  }

 private:
  void read_header() {
    if (cursor_.take(kff_mark.size()) != kff_mark) cursor_.fail("it does not start with 'KFF'");
    if (const u64 major = cursor_.number(2) >> 8; major != 1) {
      cursor_.fail("it has version " + std::to_string(major) + ", and only 1 is known");
    }
    contents_.encoding = cursor_.number(1);
    unsigned codes = 0;
    for (int shift = 0; shift < 8; shift += 2) codes |= 1 << (contents_.encoding >> shift & 3);
    if (codes != 0xF) cursor_.fail("two bases have the same code");
    contents_.unique = cursor_.number(1) != 0;
    contents_.canonical = cursor_.number(1) != 0;
    cursor_.skip(cursor_.number(4), 1);
  }

  /// Values last until they are set again, but a claim of order is never carried over.
  void read_variables() {
    variables_.erase("ordered");
    for (u64 count = cursor_.number(8); count > 0; --count) {
      std::string name;
      while (const char letter = cursor_.take(1).front()) {
        if (name.size() == longest_name) cursor_.fail("the name of a variable does not end");
        name += letter;
      }
      variables_[name] = cursor_.number(8);
    }
  }

  [[nodiscard]] u64 variable(const std::string& name, u64 least, u64 most) const {
    const auto found = variables_.find(name);
    if (found == variables_.end()) cursor_.fail("a section needs the variable " + quote(name));
    if (found->second < least || found->second > most) {
      cursor_.fail(quote(name) + " is " + std::to_string(found->second) + ", and must be from " +
                   std::to_string(least) + " to " + std::to_string(most));
    }
    return found->second;
  }

  [[nodiscard]] unsigned checked_k() const { return variable("k", 1, largest_k); }

  void read_section(bool has_minimizer) {
    KffSection section{.k = checked_k(),
                       .most_kmers = variable("max", 1, ~u64{0}),
                       .data_size = variable("data_size", 0, sizeof(u64)),
                       .ordered = variables_["ordered"] != 0,
                       .has_minimizer = has_minimizer};
    if (has_minimizer) {
      section.minimizer_length = variable("m", 1, section.k);
      section.minimizer = cursor_.take(divide_up(section.minimizer_length, 4));
    }
    section.blocks = cursor_.number(8);
    section.offset = cursor_.position();
    if (section.blocks == 0) return;
    if (!contents_.sections.empty() && section.k != contents_.k) {
      cursor_.fail("it has k-mers of two lengths, " + std::to_string(contents_.k) + " and " +
                   std::to_string(section.k));
    }
    contents_.k = section.k;
    skip_blocks(section);
    contents_.sections.push_back(std::move(section));
  }

  void skip_blocks(const KffSection& section) {
    if (section.most_kmers == 1 && !section.has_minimizer) {
      return cursor_.skip(section.blocks, divide_up(section.k, 4) + section.data_size);
    }
    for (u64 i = 0; i < section.blocks; ++i) {
      const KffSection::Block block = section.read_block(cursor_);
      cursor_.skip(divide_up(block.bases, 4), 1);
      cursor_.skip(block.kmers, section.data_size);
    }
  }

  KffCursor cursor_;
  KffContents contents_;
  std::map<std::string, u64> variables_;
};

}  // namespace

KffCursor::KffCursor(const base::File& file, u64 position)
    : file_(file), size_(std::max(file.size().value_or(0), position)), position_(position) {}

std::string_view KffCursor::take(u64 size) {
  require(size, 1);
  if (position_ + size > buffer_position_ + buffer_.size()) {
    buffer_position_ = position_;
    buffer_.resize(std::min(std::max(size, buffer_size), left()));
    if (file_.read_at(position_, buffer_) < buffer_.size()) {
      fail("it shrank while it was being read");
    }
  }
  position_ += size;
  return std::string_view(buffer_).substr(position_ - size - buffer_position_, size);
}

u64 KffCursor::number(u64 size) {
  u64 value = 0;
  for (const u8 byte : take(size)) value = value << 8 | byte;
  return value;
}

void KffCursor::skip(u64 count, u64 size) {
  require(count, size);
  position_ += count * size;
}

void KffCursor::require(u64 count, u64 size) const {
  if (size > 0 && count > left() / size) {
    fail("it is truncated, or states a size that it cannot hold");
  }
}

void KffCursor::fail(const std::string& problem) const {
  fail_malformed(file_.name(), "not a usable KFF file: " + problem + " (near byte " +
                                   std::to_string(position_) + ")");
}

KffSection::Block KffSection::read_block(KffCursor& cursor) const {
  const u64 kmers = most_kmers == 1 ? 1 : cursor.number(field_bytes(most_kmers));
  if (kmers == 0 || kmers > most_kmers || kmers / 4 > cursor.left()) {
    cursor.fail("a block states " + std::to_string(kmers) + " k-mers, which it cannot hold");
  }
  Block block{kmers, 0, kmers + k - 1 - minimizer_length};
  if (has_minimizer) {
    const u64 places = std::max(most_kmers, most_kmers + k - 1);  // The sum may wrap.
    block.minimizer_place = cursor.number(field_bytes(places));
    if (block.minimizer_place > block.bases) cursor.fail("a minimizer lies outside its block");
    // Blocks of no bytes would let a tiny file state any number of them.
    if (places == 1) cursor.fail("a section of minimizers has empty blocks");
  }
  return block;
}

KffContents read_kff_contents(const base::File& file) { return ContentsReader(file).read(); }

}  // namespace lexrow::io
