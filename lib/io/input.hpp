#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <lexrow/io/files.hpp>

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

/// The bytes of a file, of standard input or of a stream. A file that shrinks while it is read is
/// an error. Separate inputs may be read from separate threads.
class Input {
 public:
  /// "-" is standard input. The environment outlives the input.
  Input(const std::string& path, Decompress decompress, const Environment& environment);
  /// It is decompressed by its content, and outlives the input.
  Input(Stream& stream, const Environment& environment);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  /// For messages: the path in quotes, or "standard input".
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Not open for a stream.
  [[nodiscard]] const base::File& file() const { return file_; }
  /// The size of a regular file when it was opened.
  [[nodiscard]] std::optional<u64> stored_size() const { return opened_size_; }

  /// The bytes still to come, known for a regular file that is not compressed. It is a hint: a file
  /// may grow, and those under /proc claim to be empty.
  [[nodiscard]] std::optional<u64> remaining() const;

  /// Whether several threads read it faster than one: it is a plain regular file, BGZF, or gzip for
  /// rapidgzip.
  [[nodiscard]] bool reads_in_parallel() const { return is_bgzf_ || has_rapidgzip_ || remaining(); }
  /// Whether the threads that decode it are another program's, and the reader's only waits.
  [[nodiscard]] bool has_rapidgzip() const { return has_rapidgzip_; }

  /// Whether it starts like a compressed stream, and yet is read as it is.
  [[nodiscard]] bool is_left_compressed() const { return left_compressed_; }

  /// BGZF that lacks its end block then gets a warning, in place of an error. It is for a format
  /// that shows a cut by itself.
  void allow_missing_end_block() { needs_end_block_ = false; }

  /// The next `size` bytes, or all that are left. They stay to be read.
  std::string_view peek(u64 size);

  /// Fills `buffer` unless the input ends first, and returns the number of bytes.
  u64 read(std::span<char> buffer);
  /// The same, with all of the pool's threads where the file allows.
  u64 read(std::span<char> buffer, base::ThreadPool& pool);

 private:
  void start_decoder(const std::string& path, Decompress decompress);
  void check_end_block();
  Codec choose_codec(const std::string& path, Decompress decompress) const;
  u64 read_stored(std::span<char> buffer, base::ThreadPool& pool);
  u64 read_in_parallel(std::span<char> buffer, base::ThreadPool& pool);
  [[noreturn]] void fail_shrunk() const;

  base::File file_;
  Stream* stream_ = nullptr;
  std::string name_;
  const Environment& environment_;
  std::optional<u64> opened_size_;
  std::string start_;   // Read from the file to tell its codec, and not yet passed on.
  std::string peeked_;  // The same for `peek`, after the decoder.
  bool ended_ = false;  // A terminal would wait for more after its end.
  bool is_bgzf_ = false;
  bool has_rapidgzip_ = false;
  bool left_compressed_ = false;
  bool needs_end_block_ = true;
  bool end_checked_ = false;
  std::unique_ptr<Decoder> decoder_;
};

}  // namespace lexrow::io
