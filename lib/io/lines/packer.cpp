#include "io/lines/packer.hpp"

#include "base/failure.hpp"
#include "io/codecs/codec.hpp"

namespace lexrow::io {
namespace {

/// Returns the bytes of output.
u64 run_to_end(Transform& stream, std::string_view input, std::span<char> output) {
  std::span<char> room = output;
  for (u64 left = 0; left != input.size() + room.size();) {
    left = input.size() + room.size();
    const Transform::Status status = stream.step(input, room, /*last=*/true);
    if (status == Transform::Status::finished) return output.size() - room.size();
    if (status == Transform::Status::corrupt) break;
  }
  fail_system("use", "a compressed temporary file", EIO);
}

}  // namespace

std::optional<runs::Packer> make_packer(Codecs& codecs) {
  try {
    codecs.compressor(Codec::gzip, 1);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unavailable) throw;
    return std::nullopt;
  }
  const auto pack = [&codecs](std::string_view bytes, base::TextBuffer& packed) {
    const std::span room(packed.room(largest_bgzf_block), largest_bgzf_block);
    packed.commit(room.data() + run_to_end(*codecs.compressor(Codec::gzip, 1), bytes, room));
  };
  const auto unpack = [&codecs](std::string_view packed, std::span<char> bytes) {
    return run_to_end(*codecs.decompressor(Codec::gzip, 1, 0), packed, bytes);
  };
  return runs::Packer{pack, unpack};
}

}  // namespace lexrow::io
