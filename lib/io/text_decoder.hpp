#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace lexrow::io {

/// Takes the byte order mark off a text, and turns the text into UTF-8 if the mark says that it is
/// UTF-16. Any other text passes through without a copy.
class TextDecoder {
 public:
  /// A block may end anywhere. The result is valid until the next call, while `block` is.
  std::string_view decode(std::string_view block);

  /// What was held back for bytes that never came. Half a character reads as U+FFFD.
  std::string_view finish();

  /// Whether every further block is its own result.
  [[nodiscard]] bool passes_through() const { return decided_ && !converter_; }

 private:
  struct Close {
    void operator()(void* converter) const;
  };

  void read_mark();
  void convert_held_bytes();

  bool decided_ = false;
  std::unique_ptr<void, Close> converter_;  // iconv's, from UTF-16.
  std::string held_;
  std::string decoded_;
};

}  // namespace lexrow::io
