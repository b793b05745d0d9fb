#include "cli/io/inflater.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <isa-l/igzip_lib.h>

#include "cli/common/failure.hpp"

namespace lexrow::cli {
namespace {

constexpr u64 compressed_buffer_size = u64{1} << 18;
constexpr u64 largest_step = u64{1} << 30;  // ISA-L counts in 32 bits.

// ISA-L parses a header into a local variable, which is lost if the header spans two calls. So a
// member starts with this much at hand: more than a header with the longest extra field.
constexpr u64 header_room = u64{1} << 17;

}  // namespace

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

void Inflater::refill() {
  const u64 kept = state_->avail_in;
  if (kept > 0) std::memmove(compressed_.data(), state_->next_in, kept);
  state_->next_in = reinterpret_cast<u8*>(compressed_.data());
  state_->avail_in = kept + source_(std::span(compressed_).subspan(kept));
}

bool Inflater::start_member() {
  if (state_->avail_in < header_room) refill();
  if (state_->avail_in == 0 && members_ > 0) return false;
  if (state_->avail_in < 2 || state_->next_in[0] != 0x1f || state_->next_in[1] != 0x8b) {
    fail_malformed(
        name_, members_ == 0 ? "not in gzip format" : "the gzip stream is followed by other data");
  }
  isal_inflate_reset(state_.get());
  state_->crc_flag = ISAL_GZIP;
  ++members_;
  inside_member_ = true;
  return true;
}

u64 Inflater::inflate(std::span<char> buffer) {
  if (state_->avail_in == 0) refill();
  const bool starved = state_->avail_in == 0;
  state_->next_out = reinterpret_cast<u8*>(buffer.data());
  state_->avail_out = buffer.size();
  const int status = isal_inflate(state_.get());
  if (status == ISAL_INCORRECT_CHECKSUM) fail_malformed(name_, "corrupt gzip data: wrong checksum");
  if (status != ISAL_DECOMP_OK) fail_malformed(name_, "corrupt gzip data");
  const u64 produced = buffer.size() - state_->avail_out;
  inside_member_ = state_->block_state != ISAL_BLOCK_FINISH;
  if (inside_member_ && starved && produced == 0) {
    fail_malformed(name_, "the gzip stream is truncated");
  }
  return produced;
}

}  // namespace lexrow::cli
