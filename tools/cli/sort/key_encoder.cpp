#include "cli/sort/key_encoder.hpp"

#include <algorithm>

#include "cli/sort/bytes.hpp"
#include "cli/sort/fields.hpp"

namespace lexrow::cli::sort {
namespace {

/// Codes of one length cannot be prefixes of each other.
void encode_as_is(std::string_view text, TextBuffer& code) {
  code.commit(copy_with_slack(text, code.room(text.size() + readable_slack)));
}

bool needs_escapes(std::string_view text) {
  for (u64 start = 0; start < text.size(); start += 64) {
    const char* block = text.data() + start;
    const u64 size = text.size() - start;
    if ((match_block(block, size, 0) | match_block(block, size, 1)) != 0) return true;
  }
  return false;
}

/// A zero ends the code, so the bytes 0 and 1 become 1 1 and 1 2.
void encode_text(std::string_view text, TextBuffer& code) {
  if (needs_escapes(text)) {
    for (const u8 byte : text) {
      if (byte <= 1) code.append(1);
      code.append(static_cast<char>(byte <= 1 ? byte + 1 : byte));
    }
  } else {
    encode_as_is(text, code);
  }
  code.append(0);
}

Encoding choose_encoding(const Key& key, const Layout& layout) {
  if (layout.record_size > 0) return encode_as_is;
  if (key.has('n')) return encode_decimal;
  if (key.has('g')) return encode_floating;
  if (key.has('h')) return encode_size;
  if (key.has('M')) return encode_month;
  return key.has('V') ? encode_version : encode_text;
}

bool is_kept(char byte, const Key& key) {
  if (key.has('d')) return is_blank(byte) || is_letter(byte) || is_digit(byte);
  return !key.has('i') || (byte >= ' ' && byte <= '~');
}

}  // namespace

KeyEncoder::Filter::Filter(const Key& key) {
  for (int value = 0; value < 256; ++value) {
    const auto byte = static_cast<char>(value);
    replacement[value] = key.has('f') ? to_upper(byte) : byte;
    kept[value] = is_kept(byte, key);
  }
}

std::string_view KeyEncoder::Filter::apply(std::string_view text, TextBuffer& scratch) const {
  char* const start = scratch.room(text.size() + readable_slack);
  char* out = start;
  for (const u8 byte : text) {
    *out = replacement[byte];
    out += kept[byte];
  }
  return {start, out};
}

KeyEncoder::KeyEncoder(const Ordering& ordering, const Layout& layout)
    : separator_(ordering.separator), append_line_(ordering.line_breaks_ties) {
  for (const Key& key : ordering.keys) {
    steps_.push_back({.key = key,
                      .encoding = choose_encoding(key, layout),
                      .inverted = key.has('r') != ordering.descending});
    if (key.has('d') || key.has('f') || key.has('i')) steps_.back().filter.emplace(key);
  }
}

void KeyEncoder::encode(std::string_view line, TextBuffer& code, TextBuffer& scratch) const {
  for (const Step& step : steps_) {
    std::string_view text = find_key(line, step.key, separator_);
    if (step.filter) text = step.filter->apply(text, scratch);
    const u64 start = code.size();
    step.encoding(text, code);
    if (step.inverted) invert(code.data() + start, code.data() + code.size());
  }
  if (append_line_) encode_as_is(line, code);
}

}  // namespace lexrow::cli::sort
