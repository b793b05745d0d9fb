#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/basics.hpp"

namespace lexrow::cli::sort {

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
  std::string modifiers{};  ///< Letters of "bdfgiMhnRrV".

  [[nodiscard]] bool has(char modifier) const {
    return modifiers.find(modifier) != std::string::npos;
  }
};

/// Reads -k's F[.C][OPTS][,F[.C][OPTS]].
Key parse_key(std::string_view text);

/// Reads --key-bytes' OFFSET,LENGTH.
Key parse_key_bytes(std::string_view text);

/// Gives the global modifiers to a key that has none, and refuses those that contradict each other.
void settle_modifiers(Key& key, const std::string& global_modifiers);

}  // namespace lexrow::cli::sort
