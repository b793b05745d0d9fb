#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "cli/sort/encodings.hpp"
#include "cli/sort/options.hpp"

namespace lexrow::cli::sort {

/// Turns a line into its code: bytes that order as the line should, once the global -r is applied
/// to whole codes. Lines are never compared in any other way.
class KeyEncoder {
 public:
  KeyEncoder(const Ordering& ordering, const Layout& layout);

  /// Whether each line is its own code, so that there is nothing to encode.
  [[nodiscard]] bool is_identity() const { return steps_.empty(); }

  /// Appends to `code`. `scratch` belongs to the calling thread.
  void encode(std::string_view line, TextBuffer& code, TextBuffer& scratch) const;

 private:
  /// What -d, -f and -i do to each byte.
  struct Filter {
    explicit Filter(const Key& key);
    std::string_view apply(std::string_view text, TextBuffer& scratch) const;

    std::array<char, 256> replacement{};
    std::array<bool, 256> kept{};
  };

  struct Step {
    Key key;
    std::optional<Filter> filter;
    Encoding encoding;
    bool inverted;
  };

  std::vector<Step> steps_;
  std::optional<char> separator_;
  bool append_line_;
};

}  // namespace lexrow::cli::sort
