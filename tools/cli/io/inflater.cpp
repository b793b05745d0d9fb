#include "cli/io/inflater.hpp"

#include <algorithm>
#include <utility>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <strings.h>

#include "cli/common/failure.hpp"

namespace lexrow::cli {
namespace {

constexpr u64 compressed_buffer_size = u64{1} << 18;
constexpr u64 largest_step = u64{1} << 30;  // ISA-L counts in 32 bits.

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

}  // namespace

bool has_gzip_name(std::string_view path) {
  return path.size() >= 3 && strncasecmp(&path[path.size() - 3], ".gz", 3) == 0;
}

Inflater::Inflater(Source source, std::string name)
    : source_(std::move(source)),
      name_(std::move(name)),
      state_(std::make_unique<inflate_state>()),
      compressed_(compressed_buffer_size) {
  isal_inflate_init(state_.get());
}

Inflater::~Inflater() = default;

u64 Inflater::read(std::span<char> buffer) {
  u64 done = 0;
  while (done < buffer.size() && (inside_member_ || start_member())) {
    done += inflate(buffer.subspan(done, std::min(buffer.size() - done, largest_step)));
  }
  return done;
}

bool Inflater::has_input() {
  if (state_->avail_in == 0) {
    state_->next_in = reinterpret_cast<u8*>(compressed_.data());
    state_->avail_in = source_(compressed_);
  }
  return state_->avail_in > 0;
}

u8 Inflater::take_byte() {
  if (!has_input()) fail_malformed(name_, truncated);
  --state_->avail_in;
  return *state_->next_in++;
}

bool Inflater::start_member() {
  // Tapes and some archivers fill their last block with zeros.
  if (!first_member_ && (!has_input() || *state_->next_in == 0)) {
    while (has_input()) {
      if (take_byte() != 0) fail_malformed(name_, other_data);
    }
    return false;
  }
  skip_header();
  isal_inflate_reset(state_.get());
  state_->crc_flag = ISAL_GZIP_NO_HDR_VER;
  first_member_ = false;
  inside_member_ = true;
  return true;
}

// ISA-L's own parser lets reserved flags pass, and loses its place in a header that spans two
// reads.
void Inflater::skip_header() {
  u32 checksum = 0;
  const auto take = [&](unsigned bytes) {
    u64 value = 0;
    for (unsigned i = 0; i < bytes; ++i) {
      const u8 byte = take_byte();
      checksum = crc32_gzip_refl(checksum, &byte, 1);
      value |= u64{byte} << (8 * i);
    }
    return value;
  };
  for (const u8 expected : gzip_magic) {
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
  const int status = isal_inflate(state_.get());
  if (status == ISAL_INCORRECT_CHECKSUM) fail_malformed(name_, "corrupt gzip data: wrong checksum");
  if (status != ISAL_DECOMP_OK) fail_malformed(name_, "corrupt gzip data");
  const u64 produced = buffer.size() - state_->avail_out;
  inside_member_ = state_->block_state != ISAL_BLOCK_FINISH;
  if (inside_member_ && starved && produced == 0) fail_malformed(name_, truncated);
  return produced;
}

}  // namespace lexrow::cli
