// The compressed formats. Their libraries are loaded on first use, so a job without them starts
// no slower.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/thread_pool.hpp"
#include "io/environment.hpp"

namespace lexrow::io {

enum class Codec { none, gzip, zstd, xz, bzip2 };

/// Enough of a stream's first bytes to tell its codec.
inline constexpr u64 longest_magic = 10;

const char* name_of(Codec codec);
/// By the suffix, in either case.
Codec codec_of_path(std::string_view path);
Codec codec_of_content(std::string_view start);

/// Reads any number of compressed streams, one after another. One that is cut short, fails a check
/// or is followed by other data is an error.
class Decoder {
 public:
  /// Fills the buffer unless the compressed bytes end first, and returns their number.
  using Source = std::function<u64(std::span<char>, base::ThreadPool&)>;

  virtual ~Decoder() = default;

  /// Fills `buffer` unless the data ends first, and returns the number of bytes.
  virtual u64 read(std::span<char> buffer, base::ThreadPool& pool) = 0;
};

/// Writes one compressed stream, whose bytes depend on the data alone. It has threads of its own,
/// since its callers take turns and so leave the pool's threads waiting.
class Encoder {
 public:
  using Target = std::function<void(std::string_view)>;

  virtual ~Encoder() = default;

  virtual void write(std::string_view bytes) = 0;
  virtual void finish() = 0;
};

/// `name` is how messages refer to the file.
std::unique_ptr<Decoder> make_decoder(Codec codec, Decoder::Source source, const std::string& name);
std::unique_ptr<Encoder> make_encoder(Codec codec, Encoder::Target target, const std::string& name,
                                      const Environment& environment);

/// Whether a stream starts with a block of BGZF, the kind of gzip that many threads can inflate.
bool starts_like_bgzf(std::string_view start);
inline constexpr u64 bgzf_header_size = 18;

}  // namespace lexrow::io
