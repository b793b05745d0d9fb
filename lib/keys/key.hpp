#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace lexrow::keys {

constexpr std::string_view modifier_letters = "bdfgiMhnRrV";

/// Beyond the end of any line, yet safe to add to.
constexpr u64 farthest = u64{1} << 62;

/// One end of a key: so many fields into the line, and then so many bytes.
struct KeyEnd {
  u64 fields = 0;
  u64 bytes = 0;
  bool skip_blanks = false;  ///< Between the fields and the bytes.
};

/// A part of each line, and how it compares.
struct Key {
  KeyEnd begin{};
  /// Nothing means the end of the line. With no bytes, it is the end of the last skipped field.
  std::optional<KeyEnd> end{};
  std::string modifiers{};  ///< Some of `modifier_letters`.

  [[nodiscard]] bool has(char modifier) const {
    return modifiers.find(modifier) != std::string::npos;
  }
};

/// Reads -k's F[.C][OPTS][,F[.C][OPTS]].
Key parse_key(std::string_view text);

/// The whole of one column, counted from 0.
Key key_of_column(u64 column, std::string_view modifiers);

/// Gives the global modifiers to a key that has none, and refuses those that contradict each other.
void settle_modifiers(Key& key, const std::string& global_modifiers);

}  // namespace lexrow::keys
