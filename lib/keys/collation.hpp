#pragma once

#include <string>
#include <string_view>

#include <locale.h>

#include "base/text_buffer.hpp"

namespace lexrow::keys {

/// The order of text in one of the C library's locales.
class Collation {
 public:
  /// Throws if no locale of that name is installed. The environment plays no part.
  explicit Collation(const std::string& name);
  Collation(const Collation&) = delete;
  Collation& operator=(const Collation&) = delete;
  ~Collation();

  /// An encoding like those of encodings.hpp. `copy` belongs to the calling thread.
  void encode(std::string_view text, base::TextBuffer& code, std::string& copy) const;

 private:
  locale_t locale_;
};

}  // namespace lexrow::keys
