// zstd, xz and bzip2 share one shape of call, in both directions.
#pragma once

#include "io/codecs/codec.hpp"

namespace lexrow::io {

/// Compresses or decompresses one stream.
class Transform {
 public:
  enum class Status { unfinished, finished, corrupt };

  Transform() = default;
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;
  virtual ~Transform() = default;

  /// Takes bytes off the front of `input` and fills the front of `output`, and shortens both, each
  /// of less than 4 GiB. `last` says that no other input follows.
  virtual Status step(std::string_view& input, std::span<char>& output, bool last) = 0;
};

/// `codec` is zstd, xz or bzip2. Compression is at the level that the codec's own command takes by
/// default, on as many of the `threads` as the codec and `memory` allow.
std::unique_ptr<Transform> make_decompressor(Codec codec);
std::unique_ptr<Transform> make_compressor(Codec codec, unsigned threads, u64 memory);

}  // namespace lexrow::io
