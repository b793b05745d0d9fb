#include "cli/io/output.hpp"

#include <filesystem>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "cli/common/failure.hpp"
#include "cli/common/session.hpp"
#include "cli/io/mapped_draft.hpp"
#include "cli/io/replacement.hpp"
#include "cli/io/turnstile.hpp"

namespace lexrow::cli {
namespace {

namespace fs = std::filesystem;

File standard_output() { return File::duplicate(STDOUT_FILENO, "standard output"); }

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

void print(std::string_view text) { standard_output().write(text); }

Output::Output(const std::string& path, Session& session) : session_(session) {
  open(path);
  file_.widen_pipe();
}

Output::Output(const File& file, Session& session)
    : session_(session), file_(File::duplicate(file.descriptor(), file.name())) {}

Output::~Output() = default;

void Output::open(const std::string& path) {
  if (path == "-") {
    file_ = standard_output();
    return;
  }
  const fs::path target = follow_links(path);
  std::error_code ignored;
  if (fs::is_symlink(target, ignored)) {
    file_ = File::duplicate(std::stoi(target.filename()), quote(path));
  } else if (fs::exists(target, ignored) && !fs::is_regular_file(target, ignored)) {
    file_ = File::open(path, O_WRONLY);
  } else {
    replacement_ =
        std::make_unique<Replacement>(target, quote(path), session_.settings.temporary_directory);
    file_ = File::duplicate(replacement_->draft().descriptor(), replacement_->draft().name());
    if (MappedDraft::suits(file_, session_.pool.size(), session_.settings.memory)) {
      mapped_ = std::make_unique<MappedDraft>(file_, session_.pool.size());
    }
  }
}

void Output::write(std::string_view bytes) {
  // Results on the terminal, even by way of a pipe, must not run into the progress line.
  if (!file_.size()) session_.log.hide_progress();
  file_.write(bytes);
  session_.log.count_written(bytes.size());
}

void Output::write_pieces(u64 count, const Format& format) {
  pieces_.resize(session_.pool.size());
  turnstile_ = std::make_unique<Turnstile>(session_.pool.size());
  const bool appends = (fcntl(file_.descriptor(), F_GETFL) & O_APPEND) != 0;
  if (file_.size() && !appends) end_ = file_.position();
  session_.pool.for_each(count, [&](u64 index, unsigned thread) {
    try {
      Piece& piece = pieces_[thread];
      piece.index = index;
      piece.text.clear();
      format(index, thread, piece.text);
      end_piece(piece);
    } catch (...) {
      turnstile_->break_off();
      throw;
    }
  });
  if (end_) file_.seek(*end_);
}

void Output::drain(unsigned thread, std::string_view more) {
  Piece& piece = pieces_[thread];
  if (turnstile_->wait_for_turn(piece.index)) {
    for (const std::string_view bytes : {piece.text.view(), more}) {
      if (end_) {
        write_at(std::exchange(*end_, *end_ + bytes.size()), bytes);
      } else {
        write(bytes);
      }
    }
  }
  piece.text.clear();
}

// Where it can, a turn only claims a range of the file, so that the writes themselves overlap.
void Output::end_piece(const Piece& piece) {
  if (!turnstile_->wait_for_turn(piece.index)) return;
  if (end_) {
    const u64 position = std::exchange(*end_, *end_ + piece.text.size());
    turnstile_->end_turn();
    write_at(position, piece.text.view());
  } else {
    write(piece.text.view());
    turnstile_->end_turn();
  }
}

void Output::write_at(u64 position, std::string_view bytes) {
  if (!mapped_ || !mapped_->write_at(position, bytes)) file_.write_at(position, bytes);
  session_.log.count_written(bytes.size());
}

void Output::close() {
  if (mapped_) std::exchange(mapped_, nullptr)->trim(file_.position());
  file_.close();  // Closing any descriptor of a file reports the errors that were held back.
  if (replacement_) replacement_->prepare();
}

void Output::commit() {
  if (file_) close();
  if (replacement_) replacement_->install();
}

}  // namespace lexrow::cli
