#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/file.hpp"
#include "base/thread_pool.hpp"
#include "io/codecs/codec.hpp"
#include "io/environment.hpp"

namespace lexrow::io {

/// Which inputs are decompressed.
enum class Decompress {
  /// By the suffix, for formats in which any bytes are valid. Other input that starts like a
  /// compressed stream gets a warning.
  by_name,
  /// By the first bytes, standard input included. Archives that cannot be read are refused.
  by_content,
};

/// The bytes of a file or of standard input. A file that shrinks while it is read is an error.
/// Separate inputs may be read from separate threads.
class Input {
 public:
  /// "-" is standard input. The environment outlives the input.
  Input(const std::string& path, Decompress decompress, const Environment& environment);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  /// For messages: the path in quotes, or "standard input".
  [[nodiscard]] const std::string& name() const { return file_.name(); }
  [[nodiscard]] const base::File& file() const { return file_; }

  /// The bytes still to come, known for a regular file that is not compressed. It is a hint: a file
  /// may grow, and those under /proc claim to be empty.
  [[nodiscard]] std::optional<u64> remaining() const;

  /// Whether several threads read it faster than one: it is a plain regular file, or BGZF.
  [[nodiscard]] bool reads_in_parallel() const { return bgzf_ || remaining(); }

  /// The next `size` bytes, or all that are left. They stay to be read.
  std::string_view peek(u64 size);

  /// Fills `buffer` unless the input ends first, and returns the number of bytes.
  u64 read(std::span<char> buffer);
  /// The same, with all of the pool's threads where the file allows.
  u64 read(std::span<char> buffer, base::ThreadPool& pool);

 private:
  Codec choose_codec(const std::string& path, Decompress decompress) const;
  u64 read_stored(std::span<char> buffer, base::ThreadPool& pool);
  u64 read_in_parallel(std::span<char> buffer, base::ThreadPool& pool);
  [[noreturn]] void fail_shrunk() const;

  base::File file_;
  const Environment& environment_;
  std::optional<u64> opened_size_ = file_.size();
  std::string start_;   // Read from the file to tell its codec, and not yet passed on.
  std::string peeked_;  // The same for `peek`, after the decoder.
  bool ended_ = false;  // A terminal would wait for more after its end.
  bool bgzf_ = false;
  std::unique_ptr<Decoder> decoder_;
};

/// Whether `path` is a regular file whose content passes the test. One that is damaged does not,
/// nor one that cannot be read.
bool starts_like(const std::string& path, const Environment& environment,
                 const std::function<bool(Input&)>& test);

}  // namespace lexrow::io
