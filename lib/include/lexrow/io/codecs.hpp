// Lends lexrow::io the compression libraries of the program that it is a part of, as the Python
// package does. Only the bare algorithms are lent: lexrow finds where streams begin and end, and
// judges what lies between them.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace lexrow::io {

/// A stream of `gzip` is a member without its header: the deflated data, its checksum and its size.
enum class Codec { none, gzip, zstd, xz, bzip2 };

/// Compresses or decompresses one stream.
class Transform {
 public:
  enum class Status { unfinished, finished, corrupt };

  Transform() = default;
  Transform(const Transform&) = delete;
  Transform& operator=(const Transform&) = delete;
  virtual ~Transform() = default;

  /// Takes bytes off the front of `input` and fills the front of `output`, and shortens both, each
  /// of less than 4 GiB. What it leaves of the input comes again, and it takes nothing past the end
  /// of the stream. `last` says that no other input follows.
  virtual Status step(std::string_view& input, std::span<char>& output, bool last) = 0;
};

/// Several threads may call it at once, and never with `Codec::none`.
class Codecs {
 public:
  virtual ~Codecs() = default;

  /// It may use so many threads, if it then takes no more than `memory` bytes.
  virtual std::unique_ptr<Transform> decompressor(Codec codec, unsigned threads,
                                                  std::size_t memory) = 0;

  /// It may use so many threads. A stream of gzip is one BGZF block, and has to finish in one step.
  virtual std::unique_ptr<Transform> compressor(Codec codec, unsigned threads) = 0;
};

}  // namespace lexrow::io
