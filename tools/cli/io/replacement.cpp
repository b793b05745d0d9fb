#include "cli/io/replacement.hpp"

#include <array>
#include <cstdio>
#include <random>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/common/failure.hpp"

namespace lexrow::cli {

Replacement::Replacement(std::filesystem::path path, const std::string& name,
                         const std::string& temporary_directory)
    : path_(std::move(path)) {
  const int original = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (original < 0 && errno != ENOENT) fail_system("write", name);
  original_ = File(original, name);
  if (create_draft_beside(name)) {
    by_renaming_ = !original_ || draft_can_pass_for_original();
  } else if (original_) {
    draft_ = File::temporary(temporary_directory);
    by_renaming_ = false;
  } else {
    fail_system("create", name);
  }
}

void Replacement::prepare() {
  if (by_renaming_ && name_draft()) return;
  fall_back_on_copying();
}

void Replacement::install() {
  const DeferSignals until_installed;
  if (by_renaming_) {
    if (draft_path_ && std::rename(draft_path_->c_str(), path_.c_str()) == 0) return;
    fall_back_on_copying();
  }
  copy_draft();
}

// A draft without a name vanishes even on SIGKILL, but not every file system has those.
bool Replacement::create_draft_beside(const std::string& name) {
  const mode_t mode = original_ ? 0600 : 0666;
  int draft = -1;
  if (access("/proc/self/fd", X_OK) == 0) {
    draft = open(path_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  }
  if (draft < 0) {
    draft_path_.emplace(unused_path());
    draft = open(draft_path_->c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  }
  if (draft < 0) return false;
  draft_ = File(draft, name);
  return true;
}

bool Replacement::draft_can_pass_for_original() const {
  struct stat status{};
  return fstat(original_.descriptor(), &status) == 0 && status.st_nlink == 1 &&
         fchown(draft_.descriptor(), status.st_uid, status.st_gid) == 0 &&
         fchmod(draft_.descriptor(), status.st_mode & ALLPERMS) == 0;
}

std::string Replacement::unused_path() const {
  std::random_device random;
  return path_.parent_path() / (".lexrow-" + std::to_string(u64{random()} << 32 | random()));
}

bool Replacement::name_draft() {
  if (draft_path_) return true;
  const std::string link = "/proc/self/fd/" + std::to_string(draft_.descriptor());
  draft_path_.emplace(unused_path());
  return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, draft_path_->c_str(), AT_SYMLINK_FOLLOW) == 0;
}

// Claims the space, so that a full disk is found before the old contents are touched.
void Replacement::fall_back_on_copying() {
  if (!original_) fail_system("create", draft_.name());
  by_renaming_ = false;
  const u64 size = draft_.size().value_or(0);
  if (size > 0 && fallocate(original_.descriptor(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
      errno != EOPNOTSUPP) {
    fail_system("write", original_.name());
  }
}

void Replacement::copy_draft() {
  const u64 size = draft_.size().value_or(0);
  std::array<char, 1 << 16> buffer;
  for (u64 done = 0; done < size; done += buffer.size()) {
    original_.write({buffer.data(), draft_.read_at(done, buffer)});
  }
  if (ftruncate(original_.descriptor(), size) != 0) fail_system("write", original_.name());
  original_.close();
}

}  // namespace lexrow::cli
