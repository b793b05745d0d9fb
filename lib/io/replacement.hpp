#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/file.hpp"
#include "io/signals.hpp"

namespace lexrow::io {

/// The next contents of a regular file. Until `install`, the file stays as it was, or absent.
///
/// The draft has no name, so nothing is left behind however the process ends. It becomes a new file
/// in one step. Linux cannot link a file over another, so to replace one, the draft is named beside
/// it and renamed at once.
///
/// Where renaming would break hard links or change the owner or the attributes, or the directory
/// forbids it, the finished draft is copied into the file. It has a name meanwhile, so that a whole
/// copy outlives SIGKILL or a power cut.
class Replacement {
 public:
  /// `path` is not a symbolic link. `name` is how messages refer to it. A `durable` draft reaches
  /// the disk before it takes an old file's place.
  Replacement(std::filesystem::path path, const std::string& name, bool durable,
              const std::string& temporary_directory);

  [[nodiscard]] const base::File& draft() const { return draft_; }

  /// Takes the memory and the disk space that `install` will need.
  void prepare();
  void install();

 private:
  bool create_draft(const std::filesystem::path& directory, const std::string& name);
  [[nodiscard]] bool draft_can_pass_for_original() const;
  [[nodiscard]] std::string unused_path() const;
  [[nodiscard]] bool link_draft(const char* path) const;
  void name_draft();
  void prepare_to_copy();
  void copy_draft();

  std::filesystem::path path_;
  bool durable_;
  base::File original_;  // Not open if there is none.
  std::filesystem::path draft_directory_;
  base::File draft_;
  std::optional<DoomedPath> draft_path_;  // Empty while the draft has no name.
  std::string spare_path_;                // The name that it will get, if it needs one.
  bool by_renaming_ = true;
};

}  // namespace lexrow::io
