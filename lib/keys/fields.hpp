#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <string_view>
#include <vector>

#include "csv/scanner.hpp"
#include "keys/bytes.hpp"
#include "keys/key.hpp"

namespace lexrow::keys {

/// Where the first fields of one line end. The line is scanned once, however many keys it has.
class Fields {
 public:
  /// Finds at least the first `most`. Without a separator, a field is blanks and then non-blanks.
  void split(std::string_view line, std::optional<char> separator, u64 most) {
    u64 after_blank = 1;
    separator_size_ = separator ? 1 : 0;
    collect(line, most, [&](u64 start) {
      const auto find = [&](char byte) { return csv::positions_of(byte, line.data() + start); };
      if (separator) return find(*separator);
      const u64 blanks = find(' ') | find('\t') | find('\n');
      const u64 ends = blanks & ~(blanks << 1 | after_blank);
      after_blank = blanks >> 63;
      return ends;
    });
  }

  /// The same for a CSV record without its line end, all of which is scanned. Returns false if a
  /// closing quote does not end its field.
  [[gnu::always_inline]] bool split_record(std::string_view record, csv::Dialect dialect,
                                           u64 most) {
    csv::Scanner scanner({}, dialect);
    u64 strays = 0;
    u64 separators = 0;
    u64 found = 0;
    for (u64 start = 0; start < record.size(); start += 64) {
      scanner.scan_within_record(record.data() + start);
      const u64 within = bits_below(record.size() - start);
      strays |= scanner.strays() & within;
      u64 ends = scanner.separators() & within;
      if (ends_.size() < found + 64) ends_.resize(found + 64);
      for (; ends != 0 && found < most; ends &= ends - 1)
        ends_[found++] = start + std::countr_zero(ends);
      separators += count_bits(ends);
    }
    line_ = record;
    separator_size_ = 1;
    found_ = found;
    count_ = found + separators + 1;
    return strays == 0;
  }

  /// Of a CSV record.
  [[nodiscard]] u64 count() const { return count_; }

  /// The fields from `first` to `last` of a line with separators, as they stand. Those that
  /// it lacks are empty.
  [[nodiscard]] std::string_view range(u64 first, u64 last) const {
    const u64 begin = end_of(first) + (first > 0 && first <= found_ ? 1 : 0);
    return {line_.data() + begin, end_of(last + 1) - begin};
  }

  /// A key that would end before it begins is empty.
  [[nodiscard]] std::string_view find(const Key& key) const {
    const u64 begin = locate(key.begin);
    u64 end = line_.size();
    if (key.end) end = key.end->bytes == 0 ? end_of(key.end->fields) : locate(*key.end);
    return {line_.data() + begin, std::max(begin, end) - begin};
  }

 private:
  /// Plain x86-64 has no instruction for it, and std::popcount would be a call.
  static u64 count_bits(u64 bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
  }

  static u64 bits_below(u64 count) { return count < 64 ? (u64{1} << count) - 1 : ~u64{0}; }

  /// `ends_from(start)` has a bit for each of the next 64 bytes that ends a field.
  template <class EndsFrom>
  void collect(std::string_view line, u64 most, const EndsFrom& ends_from) {
    u64 found = 0;
    for (u64 start = 0; start < line.size() && found < most; start += 64) {
      u64 ends = ends_from(start) & bits_below(line.size() - start);
      if (ends_.size() < found + 64) ends_.resize(found + 64);
      u64* const out = ends_.data();
      for (; ends != 0; ends &= ends - 1) {
        out[found++] = start + std::countr_zero(ends);
        if (found == most) break;
      }
    }
    line_ = line;
    found_ = found;
  }

  /// Where the first `count` fields end, which is at a separator, a blank or the end of the line.
  [[nodiscard]] u64 end_of(u64 count) const {
    if (count == 0) return 0;
    return count <= found_ ? ends_[count - 1] : line_.size();
  }

  /// The bytes may lead on into later fields, but not past the end of the line.
  [[nodiscard]] u64 locate(const KeyEnd& end) const {
    std::string_view rest = line_;
    rest.remove_prefix(end_of(end.fields));
    if (end.fields > 0 && !rest.empty()) rest.remove_prefix(separator_size_);
    if (end.skip_blanks) skip_blanks(rest);
    return line_.size() - rest.size() + std::min<u64>(end.bytes, rest.size());
  }

  std::string_view line_;
  u64 separator_size_ = 0;
  std::vector<u64> ends_;
  u64 found_ = 0;
  u64 count_ = 0;
};

}  // namespace lexrow::keys
