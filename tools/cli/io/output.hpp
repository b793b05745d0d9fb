#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/io/file.hpp"
#include "cli/io/text_buffer.hpp"

namespace lexrow::cli {

class MappedDraft;
class Replacement;
class Turnstile;
struct Session;

/// Writes a short text, such as the help, to standard output.
void print(std::string_view text);

/// Where a result goes. A regular file changes only on `commit`, so it may also be an input, and a
/// failure or a signal leaves it as it was. Pipes, devices and descriptors are written directly.
///
/// Open it before the work starts, so that a wrong path is found early.
class Output {
 public:
  /// Appends piece `index` to `text`, which starts empty. `thread` is the pool's.
  using Format = std::function<void(u64 index, unsigned thread, TextBuffer& text)>;

  /// "-" is standard output.
  Output(const std::string& path, Session& session);
  /// Writes on from the position of a file that the caller has made.
  Output(const File& file, Session& session);
  ~Output();

  /// Unbuffered: each call is a system call.
  void write(std::string_view bytes);

  /// Formats `count` pieces on the session's threads and writes them in order, while later ones are
  /// being formatted. Pieces of a few hundred kB stay in the cache, and do best.
  void write_pieces(u64 count, const Format& format);

  /// For a `Format` whose piece grows too large: waits for the pieces before it, then writes and
  /// clears the thread's text, and writes `more`.
  void drain(unsigned thread, std::string_view more);

  /// The part of `commit` that may run out of memory or space. Of several outputs, close all before
  /// committing any.
  void close();

  /// Call it last: a failure after it would be reported with the file already changed.
  void commit();

 private:
  struct alignas(64) Piece {
    u64 index = 0;
    TextBuffer text;
  };

  void open(const std::string& path);
  void write_at(u64 position, std::string_view bytes);
  void end_piece(const Piece& piece);

  Session& session_;
  std::unique_ptr<Replacement> replacement_;
  File file_;
  std::unique_ptr<MappedDraft> mapped_;  // Of `file_`, where that is faster.

  // The state of `write_pieces`.
  std::vector<Piece> pieces_;  // One for each thread.
  std::unique_ptr<Turnstile> turnstile_;
  std::optional<u64> end_;  // Of the pieces so far, in a file that can be written anywhere.
};

}  // namespace lexrow::cli
