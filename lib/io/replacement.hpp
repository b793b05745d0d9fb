#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/file.hpp"
#include "io/environment.hpp"
#include "io/signals.hpp"

namespace lexrow::io {

/// The next contents of a regular file. Until `install`, the file stays as it was, or absent.
///
/// The draft lies beside the file and is renamed over it. Where that would break hard links or
/// change the owner or the attributes, or the directory forbids it, the finished draft is copied
/// into the file. It has a name meanwhile, so that a whole copy outlives SIGKILL or a power cut.
class Replacement {
 public:
  /// `path` is not a symbolic link. `name` is how messages refer to it.
  Replacement(std::filesystem::path path, const std::string& name, const Environment& environment);

  [[nodiscard]] const base::File& draft() const { return draft_; }

  /// Takes the memory and the disk space that `install` will need.
  void prepare();
  void install();

 private:
  bool create_draft(const std::filesystem::path& directory, const std::string& name);
  [[nodiscard]] bool draft_can_pass_for_original() const;
  [[nodiscard]] std::string unused_path() const;
  void name_draft();
  void prepare_to_copy();
  void copy_draft();

  std::filesystem::path path_;
  base::File original_;  // Not open if there is none.
  bool replaces_input_ = false;
  std::filesystem::path draft_directory_;
  base::File draft_;
  std::optional<DoomedPath> draft_path_;  // Empty while the draft has no name.
  bool by_renaming_ = true;
};

}  // namespace lexrow::io
