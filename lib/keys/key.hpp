#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "keys/dates.hpp"

namespace lexrow::keys {

constexpr std::string_view modifier_letters = "bDdfgiMhnRrV";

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

  // At most one of these takes the place of the fields.
  std::optional<std::string> path{};  ///< Through a line of JSON.
  std::function<void(std::string_view line, std::string& key)> function{};

  // Of the bytes of a binary record.
  bool is_little_endian = false;
  bool is_signed = false;

  // What the start of the input shows of its values.
  std::string unit{};
  DateFormat dates{};

  [[nodiscard]] bool has(char modifier) const {
    return modifiers.find(modifier) != std::string::npos;
  }
  [[nodiscard]] bool has_any(std::string_view letters) const {
    return modifiers.find_first_of(letters) != std::string::npos;
  }
  /// Whether it compares the bytes that it spans as they are, in either direction.
  [[nodiscard]] bool is_plain() const {
    return modifiers.find_first_not_of('r') == std::string::npos && !path && !function &&
           !is_little_endian && !is_signed;
  }
};

/// Reads -k's F[.C][OPTS][,F[.C][OPTS]].
Key parse_key(std::string_view text);

struct NamedKey {
  std::string_view name;
  std::string_view modifiers;
};

/// Reads NAME[:OPTS].
NamedKey parse_named_key(std::string_view text);

/// The whole of one column, counted from 0.
Key key_of_column(u64 column, std::string_view modifiers);

/// Gives the global modifiers to a key that has none, and refuses those that contradict each other.
void settle_modifiers(Key& key, const std::string& global_modifiers);

}  // namespace lexrow::keys
