#pragma once

#include <string_view>
#include <vector>

#include <lexrow/io/sequences.hpp>

#include "base/text_buffer.hpp"
#include "io/sequences/parser.hpp"
#include "io/sequences/source.hpp"
#include "io/text_decoder.hpp"

namespace lexrow::io::sequences {

/// The whole records of a file, many at a time, each as it came and as its bare sequence.
class Records {
 public:
  Records(const std::string& path, const Environment& environment);

  [[nodiscard]] const std::string& name() const { return source_.name(); }
  [[nodiscard]] bool is_bam() const { return source_.is_bam(); }
  /// Whether no records follow these.
  [[nodiscard]] bool ended() const { return ended_; }

  /// Drops the first `used` records, and reads on. Fewer than two are left only at the end of the
  /// file.
  void advance(u64 used);

  [[nodiscard]] u64 size() const { return starts_.size() - !starts_.empty(); }
  [[nodiscard]] std::string_view text(u64 i) const {
    return {text_.data() + starts_[i].text, text_.data() + starts_[i + 1].text};
  }
  [[nodiscard]] std::string_view sequence(u64 i) const {
    return {parsed_.data() + starts_[i].parsed + 1, parsed_.data() + starts_[i + 1].parsed};
  }
  [[nodiscard]] SequenceRecord operator[](u64 i) const;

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
