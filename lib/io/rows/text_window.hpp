#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "base/text_buffer.hpp"
#include "csv/split.hpp"
#include "io/input.hpp"
#include "io/text_decoder.hpp"

namespace lexrow::io::rows {

/// The next bytes of a text input, decoded, and the line that they start on.
class TextWindow {
 public:
  explicit TextWindow(Input& input) : input_(input) {}

  [[nodiscard]] std::string_view text() const { return buffer_.view().substr(dropped_); }
  [[nodiscard]] bool reaches_end() const { return reaches_end_; }
  [[nodiscard]] u64 line() const { return line_; }

  /// Reads until the text has `bytes`, or the input ends. Earlier views of the text die.
  void fill(u64 bytes) {
    const std::string_view kept = text();
    if (reaches_end_ || kept.size() >= bytes) return;
    if (dropped_ > 0) std::memmove(buffer_.data(), kept.data(), kept.size());
    buffer_.commit(buffer_.data() + kept.size());
    dropped_ = 0;
    while (!reaches_end_ && buffer_.size() < bytes) read(bytes - buffer_.size());
  }

  void drop(u64 bytes) {
    line_ += csv::count_line_ends(text().substr(0, bytes));
    dropped_ += bytes;
  }

  /// The line on which a part of the text starts.
  [[nodiscard]] u64 line_of(std::string_view part) const {
    return line_ + csv::count_line_ends(text().substr(0, part.data() - text().data()));
  }

  /// For messages: the file and that line.
  [[nodiscard]] std::string place_of(std::string_view part) const {
    return input_.name() + ", line " + std::to_string(line_of(part));
  }

 private:
  void read(u64 wanted) {
    char* const room = buffer_.room(wanted);
    const u64 found = input_.read({room, wanted});
    if (decoder_.passes_through()) {
      buffer_.commit(room + found);
    } else {
      buffer_.append(decoder_.decode(std::string(room, found)));
    }
    reaches_end_ = found < wanted;
    if (reaches_end_) buffer_.append(decoder_.finish());
  }

  Input& input_;
  TextDecoder decoder_;
  base::TextBuffer buffer_;
  u64 dropped_ = 0;
  u64 line_ = 1;
  bool reaches_end_ = false;
};

}  // namespace lexrow::io::rows
