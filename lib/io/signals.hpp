// Lets a signal end the program at once, and yet leave no temporary file.
#pragma once

#include <string>

namespace lexrow::io {

/// While one exists, a signal that would end the process waits, whichever thread receives it.
class DeferSignals {
 public:
  DeferSignals();
  DeferSignals(const DeferSignals&) = delete;
  DeferSignals& operator=(const DeferSignals&) = delete;
  ~DeferSignals();
};

/// Removes a file on destruction, or when a signal ends the process first.
class DoomedPath {
 public:
  explicit DoomedPath(std::string path);
  DoomedPath(const DoomedPath&) = delete;
  DoomedPath& operator=(const DoomedPath&) = delete;
  ~DoomedPath();

  [[nodiscard]] const char* c_str() const { return path_.c_str(); }

  /// Leaves the file where it is after all.
  void spare();

 private:
  std::string path_;
  bool spared_ = false;
};

}  // namespace lexrow::io
