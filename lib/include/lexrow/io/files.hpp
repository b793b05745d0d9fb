// Reading and writing files that may be compressed, safely. It is part of lexrow::io.
//
// The suffixes .gz, .bgz, .zst, .xz and .bz2 name the compression. "-" is standard input or output.
// The context must outlive the file. Each file starts threads of its own, at most as many as the
// context has, so it may serve as a source or a sink of <lexrow/lines.hpp>.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include <lexrow/context.hpp>

namespace lexrow::io {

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

/// A regular file changes only on `commit`, and keeps its owner and permissions. So it may be an
/// input too, and an error leaves it as it was. Pipes and devices are written directly.
class OutputFile {
 public:
  OutputFile(Context& context, const std::string& path);
  OutputFile(OutputFile&&) noexcept;
  OutputFile& operator=(OutputFile&&) noexcept;
  ~OutputFile();

  /// Buffered, so short writes are cheap. After an error the file takes no more calls.
  void write(std::string_view bytes);

  /// It is the last call.
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lexrow::io
