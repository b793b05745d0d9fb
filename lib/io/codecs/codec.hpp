// The compressed formats, around the bare algorithms of <lexrow/io/codecs.hpp>.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <lexrow/io/codecs.hpp>

#include "base/thread_pool.hpp"
#include "io/environment.hpp"

namespace lexrow::io {

/// Their libraries are loaded on first use, so a job without them starts no slower.
Codecs& built_in_codecs();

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

  /// Whether the data has ended with a BGZF block other than the empty one that should end it.
  [[nodiscard]] virtual bool lacks_end_block() const { return false; }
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
std::unique_ptr<Decoder> make_decoder(Codec codec, Decoder::Source source, const std::string& name,
                                      const Environment& environment);
std::unique_ptr<Encoder> make_encoder(Codec codec, Encoder::Target target, const std::string& name,
                                      const Environment& environment);

/// Writes BGZF, which every reader of gzip takes.
std::unique_ptr<Encoder> make_bgzf_encoder(Encoder::Target target, unsigned threads,
                                           Codecs& codecs);

/// Whether a stream starts with a block of BGZF (section 4.1 of the SAM specification), the kind of
/// gzip that many threads can inflate.
bool starts_like_bgzf(std::string_view start);
inline constexpr u64 bgzf_header_size = 18;
/// Both as stored and as inflated.
inline constexpr u64 largest_bgzf_block = 1 << 16;

}  // namespace lexrow::io
