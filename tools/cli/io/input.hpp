#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "cli/common/log.hpp"
#include "cli/io/file.hpp"
#include "cli/io/inflater.hpp"
#include "core/thread_pool.hpp"

namespace lexrow::cli {

/// Which inputs are inflated.
enum class Gzip {
  by_name,     ///< Files named *.gz: for formats in which any bytes are valid.
  by_content,  ///< Whatever starts like gzip, standard input included. Other archives are refused.
};

/// The bytes of a file or of standard input. Separate inputs may be read from separate threads.
class Input {
 public:
  /// "-" is standard input.
  Input(const std::string& path, Gzip gzip, Log& log);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;

  /// For messages: the path in quotes, or "standard input".
  [[nodiscard]] const std::string& name() const { return file_.name(); }

  /// The bytes still to come, known for a regular file that is not compressed. It is a hint: a file
  /// may change, and those under /proc claim to be empty.
  [[nodiscard]] std::optional<u64> remaining() const;

  /// Fills `buffer` unless the input ends first, and returns the number of bytes.
  u64 read(std::span<char> buffer);
  /// The same, with all of the pool's threads where the file allows.
  u64 read(std::span<char> buffer, core::ThreadPool& pool);

 private:
  u64 read_raw(std::span<char> buffer);

  File file_;
  Log& log_;
  std::string peeked_;  // Read from the file, and not yet passed on.
  bool ended_ = false;  // A terminal would wait for more after its end.
  std::unique_ptr<Inflater> inflater_;
};

}  // namespace lexrow::cli
