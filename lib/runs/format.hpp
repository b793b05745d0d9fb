#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include "base/failure.hpp"
#include "keys/encoder.hpp"
#include "runs/layout.hpp"

namespace lexrow::runs {

/// The numbers that travel with a line, in this order: its place in the input, and how many lines
/// it stands for.
struct Tags {
  bool positions = false;
  bool counts = false;

  [[nodiscard]] u64 size() const { return u64{positions} + u64{counts}; }
};

inline void add_count(u64& total, u64 count) {
  if (__builtin_add_overflow(total, count, &total)) {
    fail_malformed("the counts", "their sum is above 2^64 - 1");
  }
}

enum class Code {
  line,           ///< The line itself.
  keys,           ///< Its encoded keys.
  keys_and_line,  ///< Both. The line is then held only once, as the end of its code.
  tag,            ///< Its first tag.
};

/// What becomes of lines that hold nothing.
enum class Blanks {
  kept,
  skipped,    ///< They still have positions, which then count the lines of the file.
  uncounted,  ///< They are skipped, and have none.
};

/// How lines are read, and what orders them.
struct Format {
  Layout layout{};
  Code code = Code::line;
  const keys::Encoder* encoder = nullptr;
  const keys::Collation* collation = nullptr;  ///< Without one, codes compare as bytes.
  bool descending = false;
  Tags tags{};
  std::optional<u64> shuffle_seed{};
  Blanks blanks = Blanks::kept;

  /// Negative if the line with code `a` comes first, and 0 for a tie.
  [[nodiscard]] int compare(std::string_view a, std::string_view b) const {
    if (descending) a.swap(b);
    return collation == nullptr ? a.compare(b) : collation->compare(a, b);
  }

  /// Positions rise, unless they are shuffled, and counts fall.
  [[nodiscard]] u64 code_of_tag(u64 tag) const {
    if (!tags.positions) return ~tag;
    return shuffle_seed ? keys::shuffled(tag, *shuffle_seed) : tag;
  }

  /// Whether a line's count is the one that it spells out.
  [[nodiscard]] bool reads_counts() const {
    return layout.tags == 0 && encoder != nullptr && encoder->ordering().counted;
  }

  /// A line of separators is a record of empty fields.
  [[nodiscard]] bool is_blank(std::string_view line) const {
    return (line.empty() || static_cast<u8>(line.front()) <= ' ') &&
           std::ranges::all_of(line, [&](char byte) {
             return (byte == ' ' || byte == '\t' || byte == '\r') &&
                    (!layout.csv || byte != layout.csv->separator);
           });
  }
};

}  // namespace lexrow::runs
