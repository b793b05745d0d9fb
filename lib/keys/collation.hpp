// The C library can turn a text into bytes that order as it collates, but glibc's strxfrm and
// strcoll agree only on the first level of weights, the letters and digits. GNU sort calls strcoll.
// So a code holds that level and then the text itself, for strcoll to compare where the levels tie.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <locale.h>

#include "base/text_buffer.hpp"

namespace lexrow::keys {

/// The order of text in one of the C library's locales.
class Collation {
 public:
  /// What one thread knows of the code that it is writing.
  struct Draft {
    u64 start = 0;             ///< Of the code, in its buffer.
    std::vector<u64> texts{};  ///< Twice the offset of each in the code, plus 1 if it is reversed.
    std::string copy{};
  };

  /// Throws if no locale of that name is installed. The environment plays no part.
  /// With `keeps_texts_apart`, bytes order the texts that it cannot, before any later key does.
  Collation(const std::string& name, bool keeps_texts_apart);
  Collation(const Collation&) = delete;
  Collation& operator=(const Collation&) = delete;
  ~Collation();

  /// Appends one key. If it is `reversed`, the caller inverts all that this appends.
  void encode(std::string_view text, bool reversed, base::TextBuffer& code, Draft& draft) const;
  /// Ends a code with the places of its texts.
  static void finish(base::TextBuffer& code, Draft& draft);

  /// Where two finished codes first differ. No text starts within their first 8 bytes.
  struct Difference {
    u64 offset;
    std::optional<u64> text;  ///< The offset of the text that it lies in. Otherwise bytes decide.
  };
  static Difference find_difference(std::string_view a, std::string_view b);

  /// Only equal codes tie. Bytes decide between those that the locale does not tell apart.
  [[nodiscard]] int compare(std::string_view a, std::string_view b) const;

 private:
  locale_t locale_;
  bool keeps_texts_apart_;
};

}  // namespace lexrow::keys
