// Finds single k-mers among the records of a run, as they are stored.
#pragma once

#include <cstring>

#include "kmers/runs.hpp"

namespace lexrow::kmers {

/// A k-mer as the records of a layout spell it.
class SearchKey {
 public:
  /// `find` reads this many records at once, and so up to that far past the last, with their slack.
  static constexpr u64 window = 4;

  SearchKey(const RecordLayout& layout, const u64* kmer)
      : layout_(layout), shift_(64 - 8 * std::min<u64>(layout.key_bytes(), 8)) {
    layout.encode_key(kmer, bytes_);
    head_ = head_of(bytes_);
  }

  /// Above 0 if the record sorts after the key.
  [[nodiscard]] int compare(const char* record) const {
    const u64 head = head_of(record);
    if (head != head_ || layout_.key_bytes() <= 8) return int{head > head_} - int{head < head_};
    return std::memcmp(record + 8, bytes_ + 8, layout_.key_bytes() - 8);
  }

  /// The key's record among `size` sorted ones, or null.
  [[nodiscard]] const char* find(const char* records, u64 size) const {
    const u64 stride = layout_.size();
    while (size > (layout_.key_bytes() <= 8 ? window : 1)) {
      const u64 half = size / 2;
      records += compare(records + half * stride) <= 0 ? half * stride : 0;
      size -= half;
    }
    if (layout_.key_bytes() > 8) return size > 0 && compare(records) == 0 ? records : nullptr;
    // A branch on which of them matches would mostly fail.
    u64 place = window;
    for (u64 i = window; i-- > 0;) place = head_of(records + i * stride) == head_ ? i : place;
    return place < size ? records + place * stride : nullptr;
  }

 private:
  [[nodiscard]] u64 head_of(const char* record) const {
    return keys::load_big_endian(record) >> shift_;
  }

  RecordLayout layout_;
  unsigned shift_;
  u64 head_;
  char bytes_[sizeof(Limbs)];
};

/// The count of a k-mer among the records from `begin` to `end`, or 0, by a few short reads of the
/// file. It checks the order of all that it reads.
u64 search_file(const KmerRun& run, u64 begin, u64 end, const u64* kmer);

/// Checks the order around so many places of a run, and on the way to them.
void check_sample(const KmerRun& run, u64 places);

}  // namespace lexrow::kmers
