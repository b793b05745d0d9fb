// Finds a key within a line.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>
#include <string_view>

#include "cli/sort/bytes.hpp"
#include "cli/sort/key.hpp"

namespace lexrow::cli::sort {

/// Where the first `count` fields end, which is at a separator, a blank or the end of the line.
inline u64 end_of_fields(std::string_view line, u64 count, std::optional<char> separator) {
  if (count == 0) return 0;
  u64 after_blank = 1;
  for (u64 start = 0; start < line.size(); start += 64) {
    const auto find = [&](char byte) {
      return match_block(line.data() + start, line.size() - start, byte);
    };
    u64 ends = 0;
    if (separator) {
      ends = find(*separator);
    } else {
      const u64 blanks = find(' ') | find('\t') | find('\n');
      ends = blanks & ~(blanks << 1 | after_blank);
      after_blank = blanks >> 63;
    }
    for (; ends != 0; ends &= ends - 1) {
      if (--count == 0) return start + std::countr_zero(ends);
    }
  }
  return line.size();
}

/// The bytes may lead on into later fields, but not past the end of the line.
inline u64 locate(std::string_view line, const KeyEnd& end, std::optional<char> separator) {
  std::string_view rest = line;
  rest.remove_prefix(end_of_fields(line, end.fields, separator));
  if (separator && end.fields > 0 && !rest.empty()) rest.remove_prefix(1);
  if (end.skip_blanks) skip_blanks(rest);
  return line.size() - rest.size() + std::min<u64>(end.bytes, rest.size());
}

/// A key that would end before it begins is empty.
inline std::string_view find_key(std::string_view line, const Key& key,
                                 std::optional<char> separator) {
  const u64 begin = locate(line, key.begin, separator);
  u64 end = line.size();
  if (key.end) {
    end = key.end->bytes == 0 ? end_of_fields(line, key.end->fields, separator)
                              : locate(line, *key.end, separator);
  }
  return {line.data() + begin, std::max(begin, end) - begin};
}

}  // namespace lexrow::cli::sort
