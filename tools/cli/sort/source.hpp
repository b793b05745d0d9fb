#pragma once

#include <optional>
#include <span>
#include <string>

#include "cli/io/input.hpp"
#include "cli/sort/options.hpp"

namespace lexrow::cli::sort {

/// A stream of whole lines.
class Source {
 public:
  virtual ~Source() = default;

  /// Fills `buffer` unless the stream ends first, and returns the number of bytes.
  virtual u64 read(std::span<char> buffer, core::ThreadPool& pool) = 0;

  /// At least this many bytes are expected to follow.
  [[nodiscard]] virtual u64 expected() = 0;
};

/// The user's files, one after another. A last line without a delimiter gets one, and a partial
/// last record is an error.
class FileSource final : public Source {
 public:
  FileSource(std::span<const std::string> paths, const Layout& layout, Log& log);

  u64 read(std::span<char> buffer, core::ThreadPool& pool) override;
  [[nodiscard]] u64 expected() override;

 private:
  Input* current();
  bool lacks_delimiter() const;

  std::span<const std::string> paths_;  // Not yet opened.
  Layout layout_;
  Log& log_;
  std::optional<Input> input_;
  u64 size_ = 0;  // Of the current file so far.
  char last_byte_ = 0;
};

/// A range of a temporary file.
class RunSource final : public Source {
 public:
  RunSource(const File& file, u64 begin, u64 end) : file_(file), position_(begin), end_(end) {}

  u64 read(std::span<char> buffer, core::ThreadPool& pool) override;
  [[nodiscard]] u64 expected() override { return end_ - position_; }

 private:
  const File& file_;
  u64 position_;
  u64 end_;
};

}  // namespace lexrow::cli::sort
