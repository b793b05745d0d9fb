// JSON Lines. The input is a path on one line, and then two lines. The scanner takes what a plain
// parser takes, and the codes of its values are no prefixes of each other.

#include <optional>
#include <string>

#include <lexrow/error.hpp>

#include "harness.hpp"
#include "json/text.hpp"
#include "keys/encoder.hpp"

namespace lexrow::fuzz {
namespace {

/// RFC 8259, a byte at a time.
class PlainParser {
 public:
  explicit PlainParser(std::string_view text) : rest_(text) {}

  bool is_valid() { return value() && rest_.empty(); }

 private:
  bool take(std::string_view word) {
    if (!rest_.starts_with(word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  bool take_one_of(std::string_view bytes) {
    return !rest_.empty() && bytes.find(rest_.front()) < bytes.size() && take(rest_.substr(0, 1));
  }

  bool blanks() {
    while (take_one_of(" \t\r")) continue;
    return true;
  }

  bool string() {
    if (!take("\"")) return false;
    const auto hex = [&] { return take_one_of("0123456789abcdefABCDEF"); };
    while (!take("\"")) {
      if (rest_.empty() || static_cast<u8>(rest_.front()) < ' ') return false;
      if (!take("\\")) {
        rest_.remove_prefix(1);
      } else if (!take_one_of("\"\\/bfnrt") && !(take("u") && hex() && hex() && hex() && hex())) {
        return false;
      }
    }
    return true;
  }

  // NOLINTBEGIN(misc-no-recursion): the inputs are short.
  bool items(std::string_view end) {
    if (blanks() && take(end)) return true;
    do {
      if (end == "}" && !(blanks() && string() && blanks() && take(":"))) return false;
      if (!value()) return false;
    } while (take(","));
    return take(end);
  }

  bool value() {
    blanks();
    if (take("[")) return items("]") && blanks();
    if (take("{")) return items("}") && blanks();
    if (rest_.starts_with('"')) return string() && blanks();
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r,]}"));
    const bool is_word =
        word == "null" || word == "NaN" || word == "Infinity" || word == "-Infinity";
    return (is_word || json::is_scalar(word)) && take(word) && blanks();
  }
  // NOLINTEND(misc-no-recursion)

  std::string_view rest_;
};

std::optional<std::string> code_of(std::string_view line, const keys::Encoder& encoder) {
  const std::string held = std::string(line).append("\n").append(keys::readable_slack, '"');
  base::TextBuffer code;
  keys::Encoder::Buffers buffers;
  const bool is_valid = PlainParser(line).is_valid();
  try {
    encoder.encode({held.data(), line.size()}, code, buffers);
  } catch (const Error& error) {
    require(error.code() == ErrorCode::malformed_input && !is_valid);
    return std::nullopt;
  }
  require(is_valid);
  return std::string(code.view());
}

}  // namespace

void check(std::string_view input) {
  const keys::Key key{.path = json::plain_path(take_until('\n', input))};
  const keys::Encoder encoder({.keys = {key}, .syntax = keys::Syntax::json});
  const std::string_view text = take_until('\n', input);
  const std::optional<std::string> first = code_of(text, encoder);
  const std::optional<std::string> second = code_of(take_until('\n', input), encoder);
  if (first && second && first != second) {
    require(!first->starts_with(*second) && !second->starts_with(*first));
  }
  std::string buffer;
  require(json::text_of(json::string_of(text), buffer) == text);
}

}  // namespace lexrow::fuzz
