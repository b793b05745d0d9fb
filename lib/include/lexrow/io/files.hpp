// Reading and writing files that may be compressed, safely. It is part of lexrow::io.
//
// The suffixes .gz, .bgz, .zst, .xz and .bz2 name the compression. "-" is standard input or output.
// The context must outlive the file. Each file starts threads of its own, at most as many as the
// context has, so it may serve as a source or a sink of <lexrow/lines.hpp>.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/context.hpp>

namespace lexrow::io {

class Output;

/// Bytes that no path leads to, for the calls that take them in place of a file.
class Stream {
 public:
  virtual ~Stream() = default;

  /// How messages refer to it.
  [[nodiscard]] virtual std::string name() const = 0;

  /// Fills the start of `buffer` and returns the number of bytes, which is 0 only at the end. Calls
  /// come one at a time, from any thread. What it throws passes through.
  virtual std::size_t read(std::span<char> buffer) = 0;
};

/// A stream that is truncated or corrupt, or a file that shrinks while it is read, is an error.
class InputFile {
 public:
  InputFile(Context& context, const std::string& path);
  InputFile(InputFile&&) noexcept;
  InputFile& operator=(InputFile&&) noexcept;
  ~InputFile();

  /// Fills `buffer` unless the data ends first, and returns the number of bytes. Buffers of a few
  /// megabytes let its threads share the work.
  std::size_t read(std::span<char> buffer);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// What an output is going to hold. A forgotten name makes an output of the file after it, so all
/// but `anything` refuse to replace a file of another kind that would be hard to get back.
enum class Content {
  anything,
  kmer_table,  ///< Replaces no sequences, and no input but a table.
  sequences,   ///< Replaces no KFF table and no input.
  report,      ///< Replaces no sequences, no KFF table and no input.
};

struct OutputOptions {
  Content content = Content::anything;
  /// The files that the result is made from. If they are listed and the output is none of them, it
  /// need not reach the disk before it takes an old file's place.
  std::optional<std::vector<std::string>> inputs{};
};

/// A regular file changes only on `commit`, and keeps its owner and permissions. So it may be an
/// input too, and an error leaves it as it was. Pipes and devices are written directly.
class OutputFile {
 public:
  OutputFile(Context& context, const std::string& path, const OutputOptions& options = {});
  OutputFile(OutputFile&&) noexcept;
  OutputFile& operator=(OutputFile&&) noexcept;
  ~OutputFile();

  /// Buffered, so short writes are cheap. After an error the file takes no more calls.
  void write(std::string_view bytes);

  /// The part of `commit` that may run out of memory or space. To change several files or none,
  /// close all before committing any.
  void close();

  /// It is the last call.
  void commit();

 private:
  friend class Output;

  struct State;
  std::unique_ptr<State> state_;
};

/// Whether outputs under the two names would overwrite one another.
bool lead_to_one_file(const std::string& a, const std::string& b);

/// The paths in a text file, one on each line. Empty lines are skipped, and a list with no path is
/// an error.
std::vector<std::string> read_path_list(Context& context, const std::string& path);

/// The path of the program rapidgzip, which inflates large gzip files on many threads, or nothing.
/// It is looked for on the PATH, and then where the build was told to look.
std::string find_rapidgzip();

/// For a program's `main`: installs handlers that remove unfinished outputs when a signal ends the
/// process. A closed pipe then ends it silently, and a file that outgrows its limit is a write
/// error.
void clean_up_on_signals();

}  // namespace lexrow::io
