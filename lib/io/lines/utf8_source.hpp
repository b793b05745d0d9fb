#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/byte_order_marks.hpp"
#include "base/stream.hpp"
#include "io/text_decoder.hpp"

namespace lexrow::io {

/// Reads UTF-16 that starts with a byte order mark as UTF-8, which then starts with one too.
class Utf8Source final : public base::Source {
 public:
  explicit Utf8Source(std::unique_ptr<base::Source> utf16) : utf16_(std::move(utf16)) {}

  u64 read(std::span<char> buffer, base::ThreadPool& pool) override {
    u64 done = 0;
    while (done < buffer.size() && !(decoded_.empty() && ended_)) {
      if (decoded_.empty()) decode_block(pool);
      const u64 size = decoded_.copy(buffer.data() + done, buffer.size() - done);
      decoded_.remove_prefix(size);
      done += size;
    }
    return done;
  }

  [[nodiscard]] u64 expected() const override { return 0; }

 private:
  void decode_block(base::ThreadPool& pool) {
    const u64 size = utf16_->read(block_, pool);
    ended_ = size == 0;
    decoded_ = ended_ ? decoder_.finish() : decoder_.decode({block_.data(), size});
  }

  std::unique_ptr<base::Source> utf16_;
  TextDecoder decoder_;
  std::string block_ = std::string(u64{64} << 10, 0);
  std::string_view decoded_ = base::utf8_mark;  // What has not been passed on yet.
  bool ended_ = false;
};

}  // namespace lexrow::io
