#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/basics.hpp"

namespace lexrow::base {

/// `given`, or if that is empty $TMPDIR, or /tmp.
std::string temporary_directory(const std::string& given);

/// Owns a file descriptor. Every call does all of its job, or throws with the file's name.
class File {
 public:
  File() = default;
  /// `name` is how messages refer to the file.
  File(int descriptor, std::string name);
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  static File open(const std::string& path, int flags);
  static File duplicate(int descriptor, std::string name);
  /// A file without a name, so that nothing is left behind however the process ends. It lies in
  /// `temporary_directory(given)`.
  static File temporary(const std::string& given);

  explicit operator bool() const { return descriptor_ >= 0; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The size of a regular file; nothing for a pipe or a device.
  [[nodiscard]] std::optional<u64> size() const;
  [[nodiscard]] u64 position() const;
  void seek(u64 position) const;

  /// These fill `buffer` unless the file ends first, and return the number of bytes read.
  [[nodiscard]] u64 read(std::span<char> buffer) const;
  [[nodiscard]] u64 read_at(u64 position, std::span<char> buffer) const;

  void write(std::string_view bytes) const;
  void write_at(u64 position, std::string_view bytes) const;

  /// Lets a pipe hold more, so that its two ends wake each other less often.
  void widen_pipe() const;

  /// Reports the errors that some file systems hold back until now.
  void close();

 private:
  int descriptor_ = -1;
  std::string name_;
};

}  // namespace lexrow::base
