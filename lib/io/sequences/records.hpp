#pragma once

#include <string_view>
#include <vector>

#include "base/text_buffer.hpp"
#include "io/sequences/parser.hpp"
#include "io/sequences/source.hpp"
#include "io/text_decoder.hpp"

namespace lexrow::io::sequences {

/// The whole records of a file, many at a time, each as it came and as its bare sequence.
class Records {
 public:
  Records(const std::string& path, u64 block_size, unsigned threads,
          const Environment& environment);

  [[nodiscard]] const std::string& name() const { return source_.name(); }

  /// Drops the first `used` records, and reads on. There are none left only at the end of the file.
  void advance(u64 used);

  [[nodiscard]] u64 size() const { return starts_.size() - !starts_.empty(); }
  [[nodiscard]] std::string_view text(u64 i) const {
    return {text_.data() + starts_[i].text, text_.data() + starts_[i + 1].text};
  }
  /// A newline comes first.
  [[nodiscard]] std::string_view sequence(u64 i) const {
    return {parsed_.data() + starts_[i].parsed, parsed_.data() + starts_[i + 1].parsed};
  }

 private:
  struct Start {
    u64 text;
    u64 parsed;
  };

  void read_block();
  void parse(u64 from);

  Source source_;
  u64 block_size_;
  const Environment& environment_;
  TextDecoder decoder_;
  Parser parser_;
  base::TextBuffer text_;
  base::TextBuffer parsed_;
  std::vector<Start> starts_;  // The last is that of an unfinished record, or the end of the file.
  bool ended_ = false;
};

}  // namespace lexrow::io::sequences
