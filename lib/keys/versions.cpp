// The order is that of "Version sort ordering" in the GNU coreutils manual.

#include <array>

#include "keys/bytes.hpp"
#include "keys/encodings.hpp"

namespace lexrow::keys {
namespace {

// Within the text between two numbers: a tilde, the end of that text, letters, then other bytes.
constexpr char end_of_text = 1;
constexpr std::array<u8, 256> ranks = [] {
  std::array<u8, 256> table{};
  u8 next = end_of_text + 1;
  for (const bool letters : {true, false}) {
    for (int byte = 0; byte < 256; ++byte) {
      if (byte == '~' || is_digit(char(byte))) continue;
      if (is_letter(char(byte)) == letters) table[byte] = next++;
    }
  }
  return table;
}();

/// Text and numbers take turns. A missing number is zero, and a version that has ended compares as
/// if empty text came next.
void encode_parts(std::string_view version, base::TextBuffer& code) {
  do {
    const std::string_view text = take_while(version, [](char byte) { return !is_digit(byte); });
    for (const u8 byte : text) code.append(static_cast<char>(ranks[byte]));
    code.append(end_of_text);
    encode_digits(without_leading_zeros(take_digits(version)), {}, code);
  } while (!version.empty());
  code.append(end_of_text);
}

/// An extension is a dot, a letter or tilde, and then letters, digits and tildes.
std::string_view without_extensions(std::string_view name) {
  for (u64 i = name.size(); i-- > 0;) {
    if (name[i] == '.' && i + 1 < name.size() && !is_digit(name[i + 1])) {
      name = name.substr(0, i);
    } else if (!is_letter(name[i]) && !is_digit(name[i]) && name[i] != '~') {
      break;
    }
  }
  return name;
}

char priority(std::string_view name) {
  if (name.empty()) return 0;
  if (name == ".") return 1;
  if (name == "..") return 2;
  return name.front() == '.' ? 3 : 4;
}

}  // namespace

void encode_version(std::string_view text, base::TextBuffer& code) {
  code.append(priority(text));
  encode_parts(without_extensions(text), code);
  encode_parts(text, code);
}

}  // namespace lexrow::keys
