#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "cli/io/file.hpp"
#include "cli/io/signals.hpp"

namespace lexrow::cli {

/// The next contents of a regular file. Until `install`, the file stays as it was, or absent.
///
/// The draft lies beside the file and is renamed over it. Where that would break hard links or
/// change the owner, or the directory forbids it, the finished draft is copied into the file.
class Replacement {
 public:
  /// `path` is not a symbolic link. `name` is how messages refer to it.
  Replacement(std::filesystem::path path, const std::string& name,
              const std::string& temporary_directory);

  [[nodiscard]] const File& draft() const { return draft_; }

  /// Takes the memory and the disk space that `install` will need.
  void prepare();
  void install();

 private:
  bool create_draft_beside(const std::string& name);
  [[nodiscard]] bool draft_can_pass_for_original() const;
  [[nodiscard]] std::string unused_path() const;
  bool name_draft();
  void fall_back_on_copying();
  void copy_draft();

  std::filesystem::path path_;
  File original_;  // Not open if there is none.
  File draft_;
  std::optional<DoomedPath> draft_path_;  // Empty while the draft has no name.
  bool by_renaming_ = true;
};

}  // namespace lexrow::cli
