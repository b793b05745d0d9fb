#include "keys/bytes.hpp"
#include "keys/encodings.hpp"

namespace lexrow::keys {
namespace {

/// A zero ends the code, so the bytes 0 and 1 become 1 1 and 1 2.
template <class Map>
void encode_mapped(std::string_view text, base::TextBuffer& code, const Map& map) {
  char* out = code.room(2 * text.size() + 1);
  for (const char byte : text) {
    const bool escaped = static_cast<u8>(byte) <= 1;
    if (escaped) *out++ = 1;
    *out++ = static_cast<char>(map(byte) + escaped);
  }
  *out++ = 0;
  code.commit(out);
}

}  // namespace

void encode_text(std::string_view text, base::TextBuffer& code) {
  encode_mapped(text, code, [](char byte) { return byte; });
}

void encode_folded(std::string_view text, base::TextBuffer& code) {
  encode_mapped(text, code, [](char byte) { return to_upper(byte); });
}

}  // namespace lexrow::keys
