#include "sequences/text_decoder.hpp"

#include <utility>

namespace lexrow::sequences {
namespace {

constexpr u32 replacement_character = 0xFFFD;

bool is_high_surrogate(u32 unit) { return (unit & 0xFC00) == 0xD800; }
bool is_low_surrogate(u32 unit) { return (unit & 0xFC00) == 0xDC00; }

}  // namespace

std::string_view TextDecoder::decode(std::string_view chunk) {
  if (passes_through()) return chunk;
  const std::string_view whole = chunk;
  const bool nothing_held = held_.empty();
  for (; encoding_ == Encoding::undecided && !chunk.empty(); chunk.remove_prefix(1)) {
    held_ += chunk.front();
    read_mark();
  }
  if (encoding_ == Encoding::undecided) return {};
  if (passes_through()) {
    const std::string start = std::exchange(held_, {});
    if (nothing_held) return start.empty() ? chunk : whole;
    return decoded_.assign(start).append(chunk);
  }
  held_ += chunk;
  convert_held_bytes();
  return decoded_;
}

std::string_view TextDecoder::finish() {
  decoded_.clear();
  if (encoding_ == Encoding::undecided) {
    decoded_ = held_;
  } else if (!held_.empty()) {
    append(replacement_character);
  }
  held_.clear();
  return decoded_;
}

void TextDecoder::read_mark() {
  constexpr std::pair<std::string_view, Encoding> marks[] = {{"\xEF\xBB\xBF", Encoding::bytes},
                                                             {"\xFF\xFE", Encoding::utf16_little},
                                                             {"\xFE\xFF", Encoding::utf16_big}};
  for (const auto& [mark, encoding] : marks) {
    if (!mark.starts_with(held_)) continue;
    if (mark == held_) {
      encoding_ = encoding;
      held_.clear();
    }
    return;
  }
  encoding_ = Encoding::bytes;
}

void TextDecoder::convert_held_bytes() {
  const u64 high_byte = encoding_ == Encoding::utf16_little ? 1 : 0;
  const auto unit_at = [&](u64 at) -> u32 {
    return u8(held_[at + high_byte]) << 8 | u8(held_[at + 1 - high_byte]);
  };
  decoded_.clear();
  u64 at = 0;
  for (; at + 2 <= held_.size(); at += 2) {
    const u32 unit = unit_at(at);
    if (!is_high_surrogate(unit)) {
      append(is_low_surrogate(unit) ? replacement_character : unit);
    } else if (at + 4 > held_.size()) {
      break;
    } else if (is_low_surrogate(unit_at(at + 2))) {
      at += 2;
      append(0x10000 + ((unit & 0x3FF) << 10 | (unit_at(at) & 0x3FF)));
    } else {
      append(replacement_character);
    }
  }
  held_.erase(0, at);
}

void TextDecoder::append(u32 code_point) {
  constexpr u8 leading_bits[] = {0x00, 0xC0, 0xE0, 0xF0};
  int following = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  decoded_ += static_cast<char>(leading_bits[following] | code_point >> (6 * following));
  while (following-- > 0) {
    decoded_ += static_cast<char>(0x80 | (code_point >> (6 * following) & 0x3F));
  }
}

}  // namespace lexrow::sequences
