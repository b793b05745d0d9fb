#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "json/paths.hpp"

namespace lexrow::json {

constexpr u32 deepest_nesting = 1024;

/// Checks that a line is one JSON value (RFC 8259), and finds the values at some paths on the way.
/// It also takes NaN and Infinity, which Python writes. Of two members of one name the last counts.
class Scanner {
 public:
  /// An LF follows the line, and 16 more bytes can be read. An error names the byte.
  void scan(std::string_view line, const Paths& paths);

  /// As the line spells it, or empty if it has none.
  [[nodiscard]] std::string_view value(u32 node) const { return values_[node]; }

 private:
  // Each starts at the first byte of its kind, and returns the end. `node` may be `nowhere`.
  const char* skip_value(const char* at, u32 node, u32 depth);
  const char* skip_object(const char* at, u32 node, u32 depth);
  const char* skip_array(const char* at, u32 node, u32 depth);
  const char* skip_string(const char* at, bool& has_escapes) const;
  const char* skip_escape(const char* at) const;
  const char* skip_number(const char* at) const;
  const char* skip_word(const char* at) const;

  [[nodiscard]] u32 follow(u32 node, std::string_view name) const;
  [[noreturn]] void fail(const char* at, const char* expected) const;

  std::string_view line_;
  const Paths* paths_ = nullptr;
  std::vector<std::string_view> values_;
  std::string name_;
};

}  // namespace lexrow::json
