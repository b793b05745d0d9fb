#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <lexrow/io/files.hpp>

#include "base/file.hpp"
#include "base/stream.hpp"
#include "io/environment.hpp"

namespace lexrow::io {

class Encoder;
class MappedDraft;
class Replacement;
class WriteBehind;

/// Where a result goes. A regular file changes only on `commit`, so it may also be an input, and a
/// failure or a signal leaves it as it was. Pipes, devices and descriptors are written directly.
///
/// A name with the suffix of a codec has the result compressed.
///
/// Open it before the work starts, so that a wrong path is found early.
class Output final : public base::Sink {
 public:
  /// "-" is standard output. The environment outlives the output.
  Output(const std::string& path, const Environment& environment,
         const OutputOptions& options = {});
  /// Writes on from the position of a file that the caller has made.
  Output(const base::File& file, const Environment& environment);
  ~Output() override;

  /// Lends `call` the output behind a public file, which takes no more calls if that throws.
  static void borrow(OutputFile& file, const std::function<void(Output&)>& call);

  /// As it was given. Empty for a file that the caller has made.
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Unbuffered: each call is a system call.
  void write(std::string_view bytes) override;

  /// Calls `work`, which writes in bursts. A pipe is fed from a queue between them.
  void write_behind(const std::function<void()>& work);

  [[nodiscard]] const base::File& file() const { return file_; }

  /// The new file behind an output that is not compressed, for a format that goes back to complete
  /// its header. Null if there is none.
  [[nodiscard]] const base::File* draft() const;

  /// The part of `commit` that may run out of memory or space. Of several outputs, close all before
  /// committing any.
  void close();

  /// Call it last: a failure after it would be reported with the file already changed.
  void commit();

 private:
  void open(const OutputOptions& options);
  void store(std::string_view bytes);
  [[nodiscard]] const base::File* seekable_file() const override;
  void write_at(u64 position, std::string_view bytes) override;

  const Environment& environment_;
  std::string path_;
  std::unique_ptr<Replacement> replacement_;
  base::File file_;
  bool is_new_ = false;
  std::unique_ptr<MappedDraft> mapped_;  // Of `file_`, where that is faster.
  std::unique_ptr<WriteBehind> behind_;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace lexrow::io
