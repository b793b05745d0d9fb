#include "io/output.hpp"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/failure.hpp"
#include "io/codecs/codec.hpp"
#include "io/guard.hpp"
#include "io/mapped_draft.hpp"
#include "io/replacement.hpp"
#include "io/write_behind.hpp"

namespace lexrow::io {
namespace {

namespace fs = std::filesystem;

// A queue is of use only if it holds more than the pipe itself.
constexpr u64 shortest_queue = 2 << 20;
constexpr u64 longest_queue = 64 << 20;

base::File standard_output() { return base::File::duplicate(STDOUT_FILENO, "standard output"); }

/// Whether `link` is an entry of /proc/self/fd, which /dev/stdout and /dev/fd/N lead to.
bool names_descriptor(const fs::path& link) {
  std::error_code ignored;
  return fs::equivalent(link.parent_path(), "/proc/self/fd", ignored);
}

/// Follows symbolic links up to a file, a name that is still free, or a descriptor.
fs::path follow_links(const std::string& start) {
  constexpr int most_links = 40;
  fs::path path = fs::path(".") / start;
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(path, ignored) && !names_descriptor(path); ++links) {
    if (links == most_links) fail_system("write", quote(start), ELOOP);
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

}  // namespace

Output::Output(const std::string& path, const Environment& environment,
               const OutputOptions& options)
    : Sink(environment.pool), environment_(environment), path_(path) {
  open(options);
  file_.widen_pipe();
  if (const Codec codec = codec_of_path(path); codec != Codec::none) {
    const auto target = [this](std::string_view bytes) { store(bytes); };
    encoder_ = make_encoder(codec, target, file_.name(), environment);
  }
}

Output::Output(const base::File& file, const Environment& environment)
    : Sink(environment.pool),
      environment_(environment),
      file_(base::File::duplicate(file.descriptor(), file.name())),
      is_new_(true) {}

Output::~Output() = default;

void Output::open(const OutputOptions& options) {
  if (path_ == "-") {
    file_ = standard_output();
    return;
  }
  const fs::path target = follow_links(path_);
  std::error_code ignored;
  if (fs::is_symlink(target, ignored)) {
    file_ = base::File::duplicate(std::stoi(target.filename()), quote(path_));
  } else if (fs::exists(target, ignored) && !fs::is_regular_file(target, ignored)) {
    file_ = base::File::open(path_, O_WRONLY);
  } else {
    const bool is_input = options.inputs && is_among(path_, *options.inputs);
    check_replacement(path_, options.content, is_input, environment_);
    is_new_ = true;
    replacement_ = std::make_unique<Replacement>(target, quote(path_), is_input || !options.inputs,
                                                 environment_.temporary_directory);
    file_ = base::File::duplicate(replacement_->draft().descriptor(), replacement_->draft().name());
    if (MappedDraft::suits(file_, environment_.pool.size(), environment_.memory)) {
      mapped_ = std::make_unique<MappedDraft>(file_, environment_.pool.size());
    }
  }
}

const base::File* Output::draft() const { return is_new_ && !encoder_ ? &file_ : nullptr; }

void Output::write(std::string_view bytes) { encoder_ ? encoder_->write(bytes) : store(bytes); }

void Output::write_behind(const std::function<void()>& work) {
  const u64 queue = std::min(environment_.memory / 16, longest_queue);
  struct stat status{};
  if (environment_.pool.size() > 1 && queue >= shortest_queue &&
      fstat(file_.descriptor(), &status) == 0 && S_ISFIFO(status.st_mode)) {
    try {
      behind_ = std::make_unique<WriteBehind>(file_, queue);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // No thread can start, so the calling thread writes.
    }
  }
  work();
  if (behind_) std::exchange(behind_, nullptr)->flush();
}

void Output::store(std::string_view bytes) {
  // Results on the terminal, even by way of a pipe, must not run into the progress line.
  if (!file_.size()) environment_.observer.on_terminal();
  behind_ ? behind_->write(bytes) : file_.write(bytes);
  environment_.observer.on_written(bytes.size());
}

const base::File* Output::seekable_file() const {
  const bool appends = (fcntl(file_.descriptor(), F_GETFL) & O_APPEND) != 0;
  return file_.size() && !appends && !encoder_ ? &file_ : nullptr;
}

void Output::write_at(u64 position, std::string_view bytes) {
  if (!mapped_ || !mapped_->write_at(position, bytes)) file_.write_at(position, bytes);
  environment_.observer.on_written(bytes.size());
}

void Output::close() {
  if (encoder_) std::exchange(encoder_, nullptr)->finish();
  if (mapped_) std::exchange(mapped_, nullptr)->trim(file_.position());
  file_.close();  // Closing any descriptor of a file reports the errors that were held back.
  if (replacement_) replacement_->prepare();
}

void Output::commit() {
  if (file_) close();
  if (replacement_) replacement_->install();
}

}  // namespace lexrow::io
