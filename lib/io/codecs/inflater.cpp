#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

#include "base/failure.hpp"
#include "base/text_buffer.hpp"
#include "io/codecs/gzip.hpp"

namespace lexrow::io {
namespace {

constexpr u64 compressed_buffer_size = u64{1} << 18;
constexpr u64 largest_step = u64{1} << 30;  // ISA-L counts in 32 bits.
constexpr u64 most_bgzf_input = u64{16} << 20;

constexpr u8 deflate_method = 8;

enum HeaderFlag : u8 {
  header_checksum = 0x02,
  extra_field = 0x04,
  file_name = 0x08,
  comment = 0x10,
  reserved = 0xe0,
};

constexpr const char* truncated = "the gzip stream is truncated";
constexpr const char* other_data = "the gzip stream is followed by other data";

u64 little_endian(std::string_view bytes) {
  u64 value = 0;
  for (u64 i = 0; i < bytes.size(); ++i) value |= u64{u8(bytes[i])} << 8 * i;
  return value;
}

class Inflater final : public Decoder {
 public:
  Inflater(Source source, std::string name) : source_(std::move(source)), name_(std::move(name)) {
    isal_.isal_inflate_init(state_.get());
    state_->avail_in = 0;
  }

  u64 read(std::span<char> buffer, base::ThreadPool& pool) override;

 private:
  /// A BGZF block, and the place of its text.
  struct Block {
    std::string_view stored;
    std::span<char> text;
  };

  [[nodiscard]] std::string_view unread() const {
    return {reinterpret_cast<const char*>(state_->next_in), state_->avail_in};
  }
  void refill(u64 size, base::ThreadPool& pool);
  bool has_input();
  u8 take_byte();
  bool start_member();
  void skip_header();
  u64 inflate(std::span<char> buffer);
  u64 inflate_blocks(std::span<char> buffer, base::ThreadPool& pool);
  void inflate_block(const Block& block) const;
  void check(int status) const;

  const Isal& isal_ = loaded<Isal>();
  Source source_;
  std::string name_;
  std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
  base::TextBuffer compressed_;
  base::ThreadPool alone_{1};
  bool first_member_ = true;
  bool inside_member_ = false;
  bool in_bgzf_ = false;  // The last member was a BGZF block, and not the empty one that ends all.
};

u64 Inflater::read(std::span<char> buffer, base::ThreadPool& pool) {
  u64 done = 0;
  while (done < buffer.size()) {
    const std::span<char> rest = buffer.subspan(done, std::min(buffer.size() - done, largest_step));
    const u64 in_blocks = in_bgzf_ && !inside_member_ ? inflate_blocks(rest, pool) : 0;
    if (in_blocks == 0 && !inside_member_ && !start_member()) break;
    done += in_blocks > 0 ? in_blocks : inflate(rest);
  }
  return done;
}

/// Reads on until `size` bytes are unread.
void Inflater::refill(u64 size, base::ThreadPool& pool) {
  const std::string_view kept = unread();
  if (!kept.empty()) std::memmove(compressed_.data(), kept.data(), kept.size());
  compressed_.commit(compressed_.data() + kept.size());
  const u64 wanted = size - kept.size();
  state_->avail_in += source_({compressed_.room(wanted), wanted}, pool);
  state_->next_in = reinterpret_cast<u8*>(compressed_.data());
}

bool Inflater::has_input() {
  if (state_->avail_in == 0) refill(compressed_buffer_size, alone_);
  return state_->avail_in > 0;
}

u8 Inflater::take_byte() {
  if (!has_input()) fail_malformed(name_, truncated);
  --state_->avail_in;
  return *state_->next_in++;
}

bool Inflater::start_member() {
  if (state_->avail_in < bgzf_header_size) refill(compressed_buffer_size, alone_);
  if (in_bgzf_ && !has_input()) {
    fail_malformed(name_, "the BGZF stream is truncated: it lacks the empty block that ends it");
  }
  // Tapes and some archivers fill their last block with zeros.
  if (!first_member_ && (!has_input() || *state_->next_in == 0)) {
    while (has_input()) {
      if (take_byte() != 0) fail_malformed(name_, other_data);
    }
    return false;
  }
  in_bgzf_ = starts_like_bgzf(unread());
  skip_header();
  isal_.isal_inflate_reset(state_.get());
  state_->crc_flag = ISAL_GZIP_NO_HDR_VER;
  first_member_ = false;
  inside_member_ = true;
  return true;
}

// ISA-L's own parser lets reserved flags pass, and loses its place in a header cut by a read.
void Inflater::skip_header() {
  u32 checksum = 0;
  const auto take = [&](unsigned bytes) {
    u64 value = 0;
    for (unsigned i = 0; i < bytes; ++i) {
      const u8 byte = take_byte();
      checksum = isal_.crc32_gzip_refl(checksum, &byte, 1);
      value |= u64{byte} << (8 * i);
    }
    return value;
  };
  for (const u8 expected : {0x1F, 0x8B}) {
    if (!has_input() || take(1) != expected) {
      fail_malformed(name_, first_member_ ? "not in gzip format" : other_data);
    }
  }
  if (take(1) != deflate_method) fail_malformed(name_, "the gzip method is not deflate");
  const u64 flags = take(1);
  if ((flags & reserved) != 0) fail_malformed(name_, "the gzip header sets a reserved flag");
  take(6);  // The time, the level and the operating system.
  for (u64 size = (flags & extra_field) != 0 ? take(2) : 0; size > 0; --size) take(1);
  for (const HeaderFlag text : {file_name, comment}) {
    while ((flags & text) != 0 && take(1) != 0) continue;
  }
  if (const u16 expected = checksum; (flags & header_checksum) != 0 && take(2) != expected) {
    fail_malformed(name_, "corrupt gzip header: wrong checksum");
  }
}

u64 Inflater::inflate(std::span<char> buffer) {
  const bool starved = !has_input();
  state_->next_out = reinterpret_cast<u8*>(buffer.data());
  state_->avail_out = buffer.size();
  check(isal_.isal_inflate(state_.get()));
  const u64 produced = buffer.size() - state_->avail_out;
  inside_member_ = state_->block_state != ISAL_BLOCK_FINISH;
  if (inside_member_ && starved && produced == 0) fail_malformed(name_, truncated);
  if (!inside_member_ && state_->total_out == 0) in_bgzf_ = false;
  return produced;
}

/// BGZF blocks state both of their sizes, so those that are whole and fit inflate side by side.
/// Every other member is left to `inflate`.
u64 Inflater::inflate_blocks(std::span<char> buffer, base::ThreadPool& pool) {
  if (pool.size() == 1 || buffer.size() < 2 * largest_bgzf_block) return 0;
  const u64 wanted = std::min(buffer.size() / 2, most_bgzf_input);
  if (state_->avail_in < wanted / 2) refill(wanted, pool);
  std::vector<Block> blocks;
  std::string_view input = unread();
  u64 done = 0;
  while (starts_like_bgzf(input)) {
    const u64 stored = little_endian(input.substr(bgzf_header_size - 2, 2)) + 1;
    if (stored < bgzf_header_size + gzip_trailer_size || stored > input.size()) break;
    const u64 size = little_endian(input.substr(stored - 4, 4));
    if (size == 0 || size > buffer.size() - done) break;
    blocks.push_back({input.substr(0, stored), buffer.subspan(done, size)});
    input.remove_prefix(stored);
    done += size;
  }
  pool.for_each(blocks.size(), [&](u64 i, unsigned /*thread*/) { inflate_block(blocks[i]); });
  state_->next_in += state_->avail_in - input.size();
  state_->avail_in = input.size();
  return done;
}

void Inflater::inflate_block(const Block& block) const {
  inflate_state state;
  isal_.isal_inflate_init(&state);
  state.crc_flag = ISAL_GZIP_NO_HDR_VER;
  state.next_in = reinterpret_cast<u8*>(const_cast<char*>(&block.stored[bgzf_header_size]));
  state.avail_in = block.stored.size() - bgzf_header_size;
  state.next_out = reinterpret_cast<u8*>(block.text.data());
  state.avail_out = block.text.size();
  check(isal_.isal_inflate(&state));
  if (state.block_state != ISAL_BLOCK_FINISH || state.avail_in > 0 || state.avail_out > 0) {
    fail_malformed(name_, "corrupt gzip data: a BGZF block misstates its size");
  }
}

void Inflater::check(int status) const {
  if (status == ISAL_INCORRECT_CHECKSUM) fail_malformed(name_, "corrupt gzip data: wrong checksum");
  if (status != ISAL_DECOMP_OK) fail_malformed(name_, "corrupt gzip data");
}

}  // namespace

std::unique_ptr<Decoder> make_inflater(Decoder::Source source, const std::string& name) {
  return std::make_unique<Inflater>(std::move(source), name);
}

}  // namespace lexrow::io
