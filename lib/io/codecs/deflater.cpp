#include <algorithm>
#include <utility>
#include <vector>

#include "base/text_buffer.hpp"
#include "io/codecs/gzip.hpp"

namespace lexrow::io {
namespace {

using namespace std::string_view_literals;

/// Leaves room for text that deflate cannot shrink.
constexpr u64 block_text = 0xFF00;
constexpr u64 blocks_per_thread = 16;

/// The header up to the block's size, and the empty block that ends a file.
constexpr std::string_view header = "\x1F\x8B\x08\x04\0\0\0\0\0\xFF\6\0BC\2\0"sv;
constexpr std::string_view after_last_header = "\x1B\0\3\0\0\0\0\0\0\0\0\0"sv;

class Deflater final : public Encoder {
 public:
  Deflater(Target target, unsigned threads)
      : target_(std::move(target)),
        pool_(threads),
        tables_(threads),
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
    pool_.for_each(count, [&](u64 i, unsigned thread) {
      deflate(text_.view().substr(i * block_text, block_text), tables_[thread], blocks_[i]);
    });
    for (u64 i = 0; i < count; ++i) target_(blocks_[i].view());
    text_.clear();
  }

  void deflate(std::string_view text, std::vector<u8>& table, base::TextBuffer& block) const {
    block.clear();
    char* const begin = block.room(largest_bgzf_block);
    table.resize(ISAL_DEF_LVL2_DEFAULT);
    isal_zstream stream;
    isal_.isal_deflate_stateless_init(&stream);
    stream.level = 2;
    stream.level_buf = table.data();
    stream.level_buf_size = table.size();
    stream.gzip_flag = IGZIP_GZIP_NO_HDR;
    stream.end_of_stream = 1;
    stream.next_in = reinterpret_cast<u8*>(const_cast<char*>(text.data()));
    stream.avail_in = text.size();
    stream.next_out = reinterpret_cast<u8*>(begin + bgzf_header_size);
    stream.avail_out = largest_bgzf_block - bgzf_header_size;
    if (isal_.isal_deflate_stateless(&stream) != COMP_OK) {
      throw Error(ErrorCode::io_failure, "ISA-L could not compress a block");
    }
    const u64 size = largest_bgzf_block - stream.avail_out;
    char* const size_field = std::ranges::copy(header, begin).out;
    size_field[0] = static_cast<char>(size - 1);
    size_field[1] = static_cast<char>((size - 1) >> 8);
    block.commit(begin + size);
  }

  const Isal& isal_ = loaded<Isal>();
  Target target_;
  base::ThreadPool pool_;
  std::vector<std::vector<u8>> tables_;  // ISA-L's memory for each thread.
  base::TextBuffer text_;
  std::vector<base::TextBuffer> blocks_;
};

}  // namespace

std::unique_ptr<Encoder> make_deflater(Encoder::Target target, unsigned threads) {
  return std::make_unique<Deflater>(std::move(target), threads);
}

}  // namespace lexrow::io
