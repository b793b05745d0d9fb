#include "io/replacement.hpp"

#include <array>
#include <cstdio>
#include <map>
#include <random>
#include <utility>

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/failure.hpp"

namespace lexrow::io {
namespace {

/// Extended attributes by name. An access control list is one of them.
using Attributes = std::map<std::string, std::string>;

std::optional<Attributes> read_attributes(const base::File& file) {
  std::array<char, XATTR_LIST_MAX> names;
  std::array<char, XATTR_SIZE_MAX> value;
  const ssize_t listed = flistxattr(file.descriptor(), names.data(), names.size());
  if (listed < 0 && errno != ENOTSUP) return std::nullopt;
  Attributes attributes;
  for (ssize_t at = 0; at < listed;) {
    const std::string name = &names[at];
    const ssize_t size = fgetxattr(file.descriptor(), name.c_str(), value.data(), value.size());
    if (size < 0) return std::nullopt;
    attributes[name].assign(value.data(), size);
    at += name.size() + 1;
  }
  return attributes;
}

/// Also removes those that `to` has from its directory, such as a default access control list.
bool copy_attributes(const base::File& from, const base::File& to) {
  const std::optional<Attributes> wanted = read_attributes(from);
  const std::optional<Attributes> present = read_attributes(to);
  if (!wanted || !present) return false;
  for (const auto& [name, value] : *present) {
    if (!wanted->contains(name) && fremovexattr(to.descriptor(), name.c_str()) != 0) return false;
  }
  for (const auto& [name, value] : *wanted) {
    if (present->contains(name) && present->at(name) == value) continue;
    if (fsetxattr(to.descriptor(), name.c_str(), value.data(), value.size(), 0) != 0) return false;
  }
  return true;
}

void sync(const base::File& file) {
  if (fsync(file.descriptor()) != 0 && errno != EINVAL) fail_system("write", file.name());
}

}  // namespace

Replacement::Replacement(std::filesystem::path path, const std::string& name, bool durable,
                         const std::string& temporary_directory)
    : path_(std::move(path)), durable_(durable) {
  const int original = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (original < 0 && errno != ENOENT) fail_system("write", name);
  original_ = base::File(original, name);
  if (create_draft(path_.parent_path(), name)) {
    by_renaming_ = !original_ || draft_can_pass_for_original();
    return;
  }
  if (!original_) fail_system("create", name);
  const std::string directory = base::temporary_directory(temporary_directory);
  const std::string draft_name = "a temporary file in " + quote(directory);
  if (!create_draft(directory, draft_name)) fail_system("create", draft_name);
  by_renaming_ = false;
}

void Replacement::prepare() {
  if (durable_ && original_) sync(draft_);
  spare_path_ = unused_path();
  if (!by_renaming_) prepare_to_copy();
}

void Replacement::install() {
  const DeferSignals until_installed;
  if (by_renaming_) {
    if (!original_ && !draft_path_ && link_draft(path_.c_str())) return;
    name_draft();
    if (draft_path_ && std::rename(draft_path_->c_str(), path_.c_str()) == 0) return;
    prepare_to_copy();
  }
  try {
    copy_draft();
  } catch (const Error& error) {
    if (!draft_path_) throw;
    draft_path_->spare();
    throw Error(error.code(), error.what() + ("; the result is in " + quote(draft_path_->c_str())));
  }
  draft_path_.reset();
}

// A draft without a name vanishes even on SIGKILL, but not every file system has those.
bool Replacement::create_draft(const std::filesystem::path& directory, const std::string& name) {
  const mode_t mode = original_ ? 0600 : 0666;
  draft_directory_ = directory;
  draft_path_.reset();
  int draft = -1;
  if (access("/proc/self/fd", X_OK) == 0) {
    draft = open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  }
  if (draft < 0) {
    draft_path_.emplace(unused_path());
    draft = open(draft_path_->c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode);
  }
  if (draft < 0) return false;
  draft_ = base::File(draft, name);
  return true;
}

// The mode comes last: with an access control list, its group bits are that list's mask.
bool Replacement::draft_can_pass_for_original() const {
  struct stat status{};
  return fstat(original_.descriptor(), &status) == 0 && status.st_nlink == 1 &&
         fchown(draft_.descriptor(), status.st_uid, status.st_gid) == 0 &&
         copy_attributes(original_, draft_) &&
         fchmod(draft_.descriptor(), status.st_mode & ALLPERMS) == 0;
}

std::string Replacement::unused_path() const {
  constexpr u64 longest_stem = 100;
  std::random_device random;
  return draft_directory_ / (path_.filename().string().substr(0, longest_stem) + ".lexrow-" +
                             std::to_string(u64{random()} << 32 | random()));
}

bool Replacement::link_draft(const char* path) const {
  std::array<char, 32> link;
  std::snprintf(link.data(), link.size(), "/proc/self/fd/%d", draft_.descriptor());
  return linkat(AT_FDCWD, link.data(), AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

void Replacement::name_draft() {
  if (draft_path_) return;
  draft_path_.emplace(std::move(spare_path_));
  if (!link_draft(draft_path_->c_str())) fail_system("create", draft_.name());
}

// Claims the space, so that a full disk is found before the old contents are touched.
void Replacement::prepare_to_copy() {
  if (!original_) fail_system("create", draft_.name());
  sync(draft_);
  name_draft();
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
  sync(original_);
  original_.close();
}

}  // namespace lexrow::io
