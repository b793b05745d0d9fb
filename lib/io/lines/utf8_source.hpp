#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/byte_order_marks.hpp"
#include "io/text_decoder.hpp"
#include "runs/block_source.hpp"

namespace lexrow::io {

/// Reads UTF-16 that starts with a byte order mark as UTF-8, which then starts with one too.
class Utf8Source final : public runs::BlockSource {
 public:
  explicit Utf8Source(std::unique_ptr<base::Source> utf16)
      : BlockSource(base::utf8_mark), utf16_(std::move(utf16)) {}

 private:
  std::optional<std::string_view> next_block(base::ThreadPool& pool) override {
    if (ended_) return std::nullopt;
    const u64 size = utf16_->read(block_, pool);
    ended_ = size == 0;
    return ended_ ? decoder_.finish() : decoder_.decode({block_.data(), size});
  }

  std::unique_ptr<base::Source> utf16_;
  TextDecoder decoder_;
  std::string block_ = std::string(u64{64} << 10, 0);
  bool ended_ = false;
};

}  // namespace lexrow::io
