// Key specifications. The input is a separator, a key and two lines, with a newline after each.
// A key is found where a plain search finds it, and its codes order as they must.

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>

#include <lexrow/error.hpp>

#include "harness.hpp"
#include "keys/encoder.hpp"

namespace lexrow::fuzz {
namespace {

using namespace keys;

/// A line as a batch holds it, with other bytes behind it.
class Line {
 public:
  Line(std::string_view text, char slack) : bytes_(text) { bytes_.append(readable_slack, slack); }
  [[nodiscard]] std::string_view text() const {
    return {bytes_.data(), bytes_.size() - readable_slack};
  }

 private:
  std::string bytes_;
};

u64 locate_plainly(std::string_view line, const KeyEnd& end, std::optional<char> separator,
                   bool stop_at_field_end) {
  u64 at = 0;
  const auto skip = [&](auto test) {
    while (at < line.size() && test(line[at])) ++at;
  };
  for (u64 field = 1; field <= end.fields && at < line.size(); ++field) {
    if (!separator) skip(is_blank);
    skip([&](char byte) { return separator ? byte != *separator : !is_blank(byte); });
    if (stop_at_field_end && field == end.fields) break;
    if (separator && at < line.size()) ++at;
  }
  if (stop_at_field_end) return at;
  if (end.skip_blanks) skip(is_blank);
  return std::min<u64>(at + end.bytes, line.size());
}

std::string_view find_plainly(std::string_view line, const Key& key,
                              std::optional<char> separator) {
  const u64 begin = locate_plainly(line, key.begin, separator, false);
  const u64 end =
      key.end ? locate_plainly(line, *key.end, separator, key.end->bytes == 0) : line.size();
  return line.substr(begin, std::max(begin, end) - begin);
}

std::string_view find_key(std::string_view line, const Key& key, std::optional<char> separator) {
  Fields fields;
  fields.split(line, separator, farthest);
  return fields.find(key);
}

/// Nothing if the key is no date.
std::optional<std::string> code_of(const Line& line, const Ordering& ordering) {
  base::TextBuffer code;
  Encoder::Buffers buffers;
  try {
    Encoder(ordering).encode(line.text(), code, buffers);
  } catch (const Error& error) {
    require(error.code() == ErrorCode::malformed_input && ordering.keys.front().has('D'));
    return std::nullopt;
  }
  return std::string(code.view());
}

double decimal_of(std::string_view text) {
  skip_blanks(text);
  const std::string number(text.substr(0, text.find_first_not_of("-.0123456789")));
  return std::strtod(number.c_str(), nullptr);
}

}  // namespace

void check(std::string_view input) {
  Ordering ordering;
  if (const std::string_view separator = take_until('\n', input); !separator.empty()) {
    ordering.separator = separator.front();
  }
  try {
    settle_modifiers(ordering.keys.emplace_back(parse_key(take_until('\n', input))), "");
  } catch (const Error& error) {
    return require(error.code() == ErrorCode::invalid_argument);
  }
  const Key& key = ordering.keys.front();
  const Line a(take_until('\n', input), ordering.separator.value_or(' '));
  const Line b(input, '7');
  const std::string_view x = find_key(a.text(), key, ordering.separator);
  const std::string_view y = find_key(b.text(), key, ordering.separator);
  require(x == find_plainly(a.text(), key, ordering.separator));
  require(y == find_plainly(b.text(), key, ordering.separator));

  std::optional<std::string> first = code_of(a, ordering);
  std::optional<std::string> second = code_of(b, ordering);
  if (!first || !second) return;
  require(first == second || !(first->starts_with(*second) || second->starts_with(*first)));
  if (x == y) require(first == second);
  if (key.has('r')) first.swap(second);
  if (key.modifiers.find_first_not_of("br") == std::string::npos) {
    require((first <=> second) == (x <=> y));
  } else if (key.has('n') && decimal_of(x) != decimal_of(y)) {
    require((first <=> second) == (decimal_of(x) <=> decimal_of(y)));
  }
}

}  // namespace lexrow::fuzz
