#include "json/text.hpp"

#include <algorithm>
#include <charconv>

namespace lexrow::json {
namespace {

void append_utf8(u32 point, std::string& text) {
  const u32 more = u32{point >= 0x80} + u32{point >= 0x800} + u32{point >= 0x10000};
  const u32 lead = more == 0 ? 0 : 0xff80 >> more;
  text += static_cast<char>(lead | point >> (6 * more));
  for (u32 i = more; i-- > 0;) text += static_cast<char>(0x80 | (point >> (6 * i) & 0x3f));
}

/// Takes a \u escape off the text, or both of a surrogate pair.
u32 take_code_point(std::string_view& text) {
  const u32 high = read_code_unit(&text[2]).value_or(0);
  text.remove_prefix(6);
  const u32 low = text.starts_with("\\u") ? read_code_unit(&text[2]).value_or(0) : 0;
  if (high >> 10 != 0xd800 >> 10 || low >> 10 != 0xdc00 >> 10) return high;
  text.remove_prefix(6);
  return 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff));
}

}  // namespace

std::optional<u32> read_code_unit(const char* digits) {
  u32 unit = 0;
  if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) return std::nullopt;
  return unit;
}

std::string_view text_of(std::string_view string, std::string& buffer) {
  std::string_view rest = string.substr(1, string.size() - 2);
  u64 escape = rest.find('\\');
  if (escape == std::string_view::npos) return rest;
  buffer.clear();
  for (; escape != std::string_view::npos; escape = rest.find('\\')) {
    buffer.append(rest.substr(0, escape));
    rest.remove_prefix(escape);
    if (rest[1] == 'u') {
      append_utf8(take_code_point(rest), buffer);
    } else {
      buffer += unescaped(rest[1]);
      rest.remove_prefix(2);
    }
  }
  return buffer.append(rest);
}

std::string string_of(std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  std::string string = "\"";
  for (const char byte : text) {
    if (static_cast<u8>(byte) < ' ') {
      string += {'\\', 'u', '0', '0', hex[byte / 16], hex[byte % 16]};
    } else {
      string.append(byte == '"' || byte == '\\' ? "\\" : "") += byte;
    }
  }
  return string + '"';
}

bool is_scalar(std::string_view text) {
  if (text == "true" || text == "false") return true;
  const auto take = [&](std::string_view bytes, u64 most) {
    const u64 size = std::min({text.find_first_not_of(bytes), text.size(), most});
    text.remove_prefix(size);
    return size > 0;
  };
  const auto take_digits = [&] { return take("0123456789", text.size()); };
  take("-", 1);
  if (!(take("0", 1) || take_digits()) || (take(".", 1) && !take_digits())) return false;
  if (!take("eE", 1)) return text.empty();
  take("+-", 1);
  return take_digits() && text.empty();
}

std::string_view take_token(std::string_view& value) {
  value.remove_prefix(std::min(value.find_first_not_of(" \t\r,:"), value.size()));
  u64 size = 1;
  if (value.starts_with('"')) {
    while (value[size] != '"') size += value[size] == '\\' ? 2 : 1;
    ++size;
  } else if (!value.starts_with('[') && !value.starts_with('{')) {
    size = std::max<u64>(value.find_first_of(" \t\r,]}"), 1);
  }
  const std::string_view token = value.substr(0, size);
  value.remove_prefix(token.size());
  return token;
}

}  // namespace lexrow::json
