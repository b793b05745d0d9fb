// The LF behind the line belongs to no token and is no blank here, so no loop checks for the end.

#include "json/scanner.hpp"

#include <array>
#include <bit>
#include <charconv>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/failure.hpp"
#include "json/text.hpp"

namespace lexrow::json {
namespace {

constexpr u32 nowhere = ~u32{0};

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

inline const char* skip_blanks(const char* at) {
  while (static_cast<u8>(*at) <= ' ' && (*at == ' ' || *at == '\t' || *at == '\r')) ++at;
  return at;
}

/// The next quote, backslash or control byte.
inline const char* find_special(const char* at) {
#ifdef __SSE2__
  for (;; at += 16) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
    const auto are = [&](char byte) { return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte)); };
    const __m128i controls = _mm_cmpeq_epi8(bytes, _mm_and_si128(bytes, _mm_set1_epi8(0x1f)));
    const u32 found = _mm_movemask_epi8(_mm_or_si128(controls, _mm_or_si128(are('"'), are('\\'))));
    if (found != 0) return at + std::countr_zero(found);
  }
#else
  while (*at != '"' && *at != '\\' && static_cast<u8>(*at) >= ' ') ++at;
  return at;
#endif
}

}  // namespace

void Scanner::fail(const char* at, const char* expected) const {
  const u64 byte = at - line_.data();
  const std::string found = byte < line_.size() ? quote(line_.substr(byte, 20)) : "the line's end";
  fail_malformed("byte " + std::to_string(byte + 1),
                 std::string("this is not JSON: expected ") + expected + ", but found " + found);
}

inline u32 Scanner::follow(u32 node, std::string_view name) const {
  const std::vector<Paths::Edge>& edges = paths_->edges(node);
  const auto edge = edges.size() == 1 ? edges.begin() : lower_bound(edges, name);
  return edge != edges.end() && edge->name == name ? edge->node : nowhere;
}

const char* Scanner::skip_escape(const char* at) const {
  if (*at != '\\') fail(at, "a closing quote");
  if (unescaped(at[1]) != 0) return at + 2;
  if (at[1] != 'u' || !read_code_unit(at + 2)) fail(at, "a valid escape");
  return at + 6;
}

[[gnu::always_inline]] inline const char* Scanner::skip_string(const char* at,
                                                               bool& has_escapes) const {
  for (at = find_special(at + 1); *at != '"'; at = find_special(skip_escape(at))) {
    has_escapes = true;
  }
  return at + 1;
}

[[gnu::always_inline]] inline const char* Scanner::skip_number(const char* at) const {
  const auto skip_digits = [&] {
    if (!is_digit(*at)) fail(at, "a digit");
    while (is_digit(*++at)) continue;
  };
  if (*at == '-') ++at;
  if (*at == '0') {
    ++at;
  } else {
    skip_digits();
  }
  if (*at == '.') {
    ++at;
    skip_digits();
  }
  if ((*at | ' ') == 'e') {
    at += at[1] == '+' || at[1] == '-' ? 2 : 1;
    skip_digits();
  }
  return at;
}

const char* Scanner::skip_word(const char* at) const {
  const std::string_view rest(at, 16);
  if (rest.starts_with("null") || rest.starts_with("true")) return at + 4;
  if (rest.starts_with("false")) return at + 5;
  for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
    if (rest.starts_with(word)) return at + word.size();
  }
  fail(at, "a value");
}

// NOLINTBEGIN(misc-no-recursion): `deepest_nesting` bounds it.
[[gnu::always_inline]] inline const char* Scanner::skip_value(const char* at, u32 node, u32 depth) {
  const char* end = nullptr;
  if (*at == '"') {
    bool has_escapes = false;
    end = skip_string(at, has_escapes);
  } else if (is_digit(*at) || (*at == '-' && at[1] != 'I')) {
    end = skip_number(at);
  } else if (*at == '{' || *at == '[') {
    if (depth == deepest_nesting) fail(at, "at most 1,024 levels of nesting");
    const u32 inner = node == nowhere || paths_->edges(node).empty() ? nowhere : node;
    end = *at == '{' ? skip_object(at, inner, depth + 1) : skip_array(at, inner, depth + 1);
  } else {
    end = skip_word(at);
  }
  if (node != nowhere) values_[node] = {at, end};
  return end;
}

const char* Scanner::skip_object(const char* at, u32 node, u32 depth) {
  at = skip_blanks(at + 1);
  if (*at == '}') return at + 1;
  for (;; at = skip_blanks(at + 1)) {
    if (*at != '"') fail(at, "a name in quotes");
    bool has_escapes = false;
    const char* const end = skip_string(at, has_escapes);
    u32 member = nowhere;
    if (node != nowhere) {
      member =
          follow(node, has_escapes ? text_of({at, end}, name_) : std::string_view(at + 1, end - 1));
    }
    if (member != nowhere && !values_[member].empty()) {
      for (const Paths::Edge& edge : paths_->edges(member)) values_[edge.node] = {};
    }
    at = skip_blanks(end);
    if (*at != ':') fail(at, "':'");
    at = skip_blanks(skip_value(skip_blanks(at + 1), member, depth));
    if (*at == '}') return at + 1;
    if (*at != ',') fail(at, "',' or '}'");
  }
}

const char* Scanner::skip_array(const char* at, u32 node, u32 depth) {
  at = skip_blanks(at + 1);
  if (*at == ']') return at + 1;
  for (u64 index = 0;; at = skip_blanks(at + 1), ++index) {
    u32 element = nowhere;
    if (node != nowhere) {
      std::array<char, 20> digits{};
      char* const first = digits.data();
      element = follow(node, {first, std::to_chars(first, first + digits.size(), index).ptr});
    }
    at = skip_blanks(skip_value(at, element, depth));
    if (*at == ']') return at + 1;
    if (*at != ',') fail(at, "',' or ']'");
  }
}
// NOLINTEND(misc-no-recursion)

void Scanner::scan(std::string_view line, const Paths& paths) {
  line_ = line;
  paths_ = &paths;
  values_.assign(paths.size(), {});
  const char* const end = skip_blanks(skip_value(skip_blanks(line.begin()), Paths::root, 0));
  if (end != line.end()) fail(end, "the line's end");
}

}  // namespace lexrow::json
