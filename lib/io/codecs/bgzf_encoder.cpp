#include <algorithm>
#include <utility>
#include <vector>

#include <lexrow/error.hpp>

#include "base/text_buffer.hpp"
#include "io/codecs/codec.hpp"

namespace lexrow::io {
namespace {

using namespace std::string_view_literals;

/// Leaves room for text that deflate cannot shrink.
constexpr u64 block_text = 0xFF00;
constexpr u64 blocks_per_thread = 16;

/// The header up to the block's size, and the empty block that ends a file.
constexpr std::string_view header = "\x1F\x8B\x08\x04\0\0\0\0\0\xFF\6\0BC\2\0"sv;
constexpr std::string_view after_last_header = "\x1B\0\3\0\0\0\0\0\0\0\0\0"sv;

class BgzfEncoder final : public Encoder {
 public:
  BgzfEncoder(Target target, unsigned threads, Codecs& codecs)
      : target_(std::move(target)),
        codecs_(codecs),
        pool_(threads),
        blocks_(threads * blocks_per_thread) {}

  void write(std::string_view bytes) override {
    const u64 capacity = blocks_.size() * block_text;
    while (!bytes.empty()) {
      const std::string_view taken = bytes.substr(0, capacity - text_.size());
      text_.append(taken);
      bytes.remove_prefix(taken.size());
      if (text_.size() == capacity) flush();
    }
  }

  void finish() override {
    flush();
    target_(std::string(header).append(after_last_header));
  }

 private:
  void flush() {
    const u64 count = divide_up(text_.size(), block_text);
    pool_.for_each(count, [&](u64 i, unsigned /*thread*/) {
      deflate(text_.view().substr(i * block_text, block_text), blocks_[i]);
    });
    for (u64 i = 0; i < count; ++i) target_(blocks_[i].view());
    text_.clear();
  }

  void deflate(std::string_view text, base::TextBuffer& block) const {
    block.clear();
    char* const begin = block.room(largest_bgzf_block);
    std::span room(begin + bgzf_header_size, largest_bgzf_block - bgzf_header_size);
    const std::unique_ptr<Transform> stream = codecs_.compressor(Codec::gzip, 1);
    if (stream->step(text, room, /*last=*/true) != Transform::Status::finished) {
      throw Error(ErrorCode::io_failure, "a block of BGZF could not be compressed");
    }
    const u64 size = largest_bgzf_block - room.size();
    char* const size_field = std::ranges::copy(header, begin).out;
    size_field[0] = static_cast<char>(size - 1);
    size_field[1] = static_cast<char>((size - 1) >> 8);
    block.commit(begin + size);
  }

  Target target_;
  Codecs& codecs_;
  base::ThreadPool pool_;
  base::TextBuffer text_;
  std::vector<base::TextBuffer> blocks_;
};

}  // namespace

std::unique_ptr<Encoder> make_bgzf_encoder(Encoder::Target target, unsigned threads,
                                           Codecs& codecs) {
  return std::make_unique<BgzfEncoder>(std::move(target), threads, codecs);
}

}  // namespace lexrow::io
