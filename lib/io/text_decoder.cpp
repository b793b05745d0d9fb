#include "io/text_decoder.hpp"

#include <cerrno>
#include <utility>

#include <iconv.h>

#include <lexrow/error.hpp>

#include "base/byte_order_marks.hpp"

namespace lexrow::io {
namespace {

constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

}  // namespace

void TextDecoder::Close::operator()(void* converter) const { iconv_close(converter); }

std::string_view TextDecoder::decode(std::string_view block) {
  if (passes_through()) return block;
  const std::string_view whole = block;
  const bool nothing_held = held_.empty();
  for (; !decided_ && !block.empty(); block.remove_prefix(1)) {
    held_ += block.front();
    read_mark();
  }
  if (!decided_) return {};
  if (passes_through()) {
    const std::string start = std::exchange(held_, {});
    if (nothing_held) return start.empty() ? block : whole;
    return decoded_.assign(start).append(block);
  }
  held_ += block;
  convert_held_bytes();
  return decoded_;
}

std::string_view TextDecoder::finish() {
  decoded_.clear();
  if (!decided_) {
    decoded_ = held_;
  } else if (!held_.empty()) {
    decoded_ = replacement_character;
  }
  held_.clear();
  return decoded_;
}

void TextDecoder::read_mark() {
  constexpr std::pair<std::string_view, const char*> marks[] = {{base::utf8_mark, nullptr},
                                                                {base::utf16_le_mark, "UTF-16LE"},
                                                                {base::utf16_be_mark, "UTF-16BE"}};
  for (const auto& [mark, encoding] : marks) {
    if (!mark.starts_with(held_)) continue;
    if (mark != held_) return;
    held_.clear();
    if (encoding == nullptr) break;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == reinterpret_cast<iconv_t>(-1)) {
      throw Error(ErrorCode::unavailable,
                  std::string("iconv's module for ") + encoding + " cannot be loaded");
    }
    converter_.reset(converter);
    break;
  }
  decided_ = true;
}

void TextDecoder::convert_held_bytes() {
  decoded_.resize(held_.size() / 2 * 3);
  char* from = held_.data();
  char* to = decoded_.data();
  std::size_t left = held_.size();
  std::size_t room = decoded_.size();
  // It stops at half a surrogate pair, and before a character that the next block completes.
  while (iconv(converter_.get(), &from, &left, &to, &room) != 0 && errno == EILSEQ) {
    to += replacement_character.copy(to, room);
    room -= replacement_character.size();
    from += 2;
    left -= 2;
  }
  decoded_.resize(to - decoded_.data());
  held_.erase(0, from - held_.data());
}

}  // namespace lexrow::io
