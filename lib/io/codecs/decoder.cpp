// Finds the streams of a compressed file, and judges what lies between them.
#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "base/failure.hpp"
#include "base/text_buffer.hpp"
#include "io/codecs/codec.hpp"
#include "io/codecs/crc32.hpp"

namespace lexrow::io {
namespace {

using Status = Transform::Status;

constexpr u64 compressed_buffer_size = u64{1} << 18;
constexpr u64 largest_step = u64{1} << 30;
constexpr u64 most_bgzf_input = u64{16} << 20;

// RFC 1952.
constexpr u8 deflate_method = 8;
constexpr u64 gzip_trailer_size = 8;
enum GzipFlag : u8 {
  header_checksum = 0x02,
  extra_field = 0x04,
  file_name = 0x08,
  comment = 0x10,
  reserved = 0xe0,
};

u64 little_endian(std::string_view bytes) {
  u64 value = 0;
  for (u64 i = 0; i < bytes.size(); ++i) value |= u64{u8(bytes[i])} << 8 * i;
  return value;
}

class StreamDecoder final : public Decoder {
 public:
  StreamDecoder(Codec codec, Source source, std::string name, const Environment& environment)
      : codec_(codec),
        source_(std::move(source)),
        name_(std::move(name)),
        environment_(environment) {}

  u64 read(std::span<char> buffer, base::ThreadPool& pool) override {
    u64 done = 0;
    while (done < buffer.size() && !ended_) {
      const auto rest = buffer.subspan(done, std::min(buffer.size() - done, largest_step));
      const u64 in_blocks = in_bgzf_ && !stream_ ? inflate_blocks(rest, pool) : 0;
      if (in_blocks == 0 && !stream_) start_stream(pool.size());
      done += stream_ ? decompress(rest, pool) : in_blocks;
    }
    return done;
  }

  [[nodiscard]] bool lacks_end_block() const override { return ended_ && in_bgzf_; }

 private:
  /// Reads on until `size` bytes are unread.
  void refill(u64 size, base::ThreadPool& pool) {
    if (!unread_.empty()) std::memmove(compressed_.data(), unread_.data(), unread_.size());
    compressed_.commit(compressed_.data() + unread_.size());
    char* const room = compressed_.room(size - unread_.size());
    compressed_.commit(room + source_({room, size - unread_.size()}, pool));
    unread_ = compressed_.view();
  }

  bool has_input(u64 size = 1) {
    if (unread_.size() < size) refill(compressed_buffer_size, alone_);
    return !unread_.empty();
  }

  void start_stream(unsigned threads) {
    if (started_) skip_padding();
    ended_ = !has_input(bgzf_header_size) && started_;
    if (ended_) return;
    if (codec_of_content(unread_) != codec_) {
      if (!started_) fail_malformed(name_, std::string("not in ") + name_of(codec_) + " format");
      fail(unread_.size() < longest_magic ? "is truncated, or followed by other data"
                                          : "is followed by other data");
    }
    in_bgzf_ = starts_like_bgzf(unread_);
    if (codec_ == Codec::gzip) skip_gzip_header();
    stream_ = environment_.codecs.decompressor(codec_, threads, environment_.codec_memory());
    started_ = true;
    stream_is_empty_ = true;
  }

  // Tapes and some archivers fill the last block of gzip with zeros. xz allows them after any
  // stream, in fours.
  void skip_padding() {
    if (codec_ != Codec::gzip && codec_ != Codec::xz) return;
    u64 zeros = 0;
    for (; has_input() && unread_.front() == 0; unread_.remove_prefix(1)) ++zeros;
    if (codec_ == Codec::xz ? zeros % 4 != 0 : zeros > 0 && has_input()) {
      fail("is followed by other data");
    }
  }

  // ISA-L's own parser lets reserved flags pass, and loses its place in a header cut by a read.
  void skip_gzip_header() {
    u32 checksum = 0;
    const auto take = [&](unsigned bytes) {
      if (!has_input(bytes) || unread_.size() < bytes) fail("is truncated");
      const std::string_view field = unread_.substr(0, bytes);
      for (const u8 byte : field) checksum = extend_crc32(checksum, byte);
      unread_.remove_prefix(bytes);
      return little_endian(field);
    };
    take(2);  // The magic number.
    if (take(1) != deflate_method) fail_malformed(name_, "the gzip method is not deflate");
    const u64 flags = take(1);
    if ((flags & reserved) != 0) fail_malformed(name_, "the gzip header sets a reserved flag");
    take(6);  // The time, the level and the operating system.
    for (u64 size = (flags & extra_field) != 0 ? take(2) : 0; size > 0; --size) take(1);
    for (const GzipFlag text : {file_name, comment}) {
      while ((flags & text) != 0 && take(1) != 0) continue;
    }
    if (const u16 expected = checksum; (flags & header_checksum) != 0 && take(2) != expected) {
      fail_malformed(name_, "corrupt gzip header: wrong checksum");
    }
  }

  u64 decompress(const std::span<char> buffer, base::ThreadPool& pool) {
    if (unread_.empty()) refill(compressed_buffer_size, pool);
    const bool starved = unread_.empty();
    std::span<char> room = buffer;
    const Status status = stream_->step(unread_, room, starved);
    const u64 produced = buffer.size() - room.size();
    stream_is_empty_ &= produced == 0;
    if (status == Status::corrupt) fail_corrupt();
    if (status == Status::finished) {
      stream_.reset();
      in_bgzf_ &= !stream_is_empty_;
    } else if (starved && produced == 0) {
      fail("is truncated");
    }
    return produced;
  }

  /// BGZF blocks state both of their sizes, so those that are whole and fit inflate side by side.
  /// Every other member is left to `decompress`.
  u64 inflate_blocks(std::span<char> buffer, base::ThreadPool& pool) {
    if (pool.size() == 1 || buffer.size() < 2 * largest_bgzf_block) return 0;
    const u64 wanted = std::min(buffer.size() / 2, most_bgzf_input);
    if (unread_.size() < wanted / 2) refill(wanted, pool);
    std::vector<std::pair<std::string_view, std::span<char>>> blocks;
    u64 done = 0;
    while (starts_like_bgzf(unread_)) {
      const u64 stored = little_endian(unread_.substr(bgzf_header_size - 2, 2)) + 1;
      if (stored < bgzf_header_size + gzip_trailer_size || stored > unread_.size()) break;
      const u64 size = little_endian(unread_.substr(stored - 4, 4));
      if (size == 0 || size > buffer.size() - done) break;
      blocks.emplace_back(unread_.substr(bgzf_header_size, stored - bgzf_header_size),
                          buffer.subspan(done, size));
      unread_.remove_prefix(stored);
      done += size;
    }
    pool.for_each(blocks.size(), [&](u64 i, unsigned /*thread*/) {
      auto [stored, text] = blocks[i];
      const Status status =
          environment_.codecs.decompressor(codec_, 1, 0)->step(stored, text, /*last=*/true);
      if (status != Status::finished || !stored.empty() || !text.empty()) fail_corrupt();
    });
    return done;
  }

  [[noreturn]] void fail(const char* problem) const {
    fail_malformed(name_, std::string("the ") + name_of(codec_) + " stream " + problem);
  }
  [[noreturn]] void fail_corrupt() const {
    fail_malformed(name_, std::string("corrupt ") + name_of(codec_) + " data");
  }

  Codec codec_;
  Source source_;
  std::string name_;
  const Environment& environment_;
  base::ThreadPool alone_{1};
  base::TextBuffer compressed_;
  std::string_view unread_;            // The end of `compressed_`.
  std::unique_ptr<Transform> stream_;  // Null between two streams.
  bool started_ = false;
  bool ended_ = false;
  bool stream_is_empty_ = true;
  bool in_bgzf_ = false;  // The last member was a BGZF block, and not the empty one that ends all.
};

}  // namespace

std::unique_ptr<Decoder> make_decoder(Codec codec, Decoder::Source source, const std::string& name,
                                      const Environment& environment) {
  return std::make_unique<StreamDecoder>(codec, std::move(source), name, environment);
}

}  // namespace lexrow::io
