#pragma once

#include <atomic>
#include <mutex>
#include <string_view>

#include "base/file.hpp"

namespace lexrow::io {

/// Lets many threads fill a new file at once. The kernel takes one `pwrite` to a file at a time,
/// and that call also finds and clears the pages. Through a mapping every thread does its own.
///
/// The file runs ahead of its contents until `trim`.
class MappedDraft {
 public:
  /// `file` is open for reading and writing, and outlives this.
  MappedDraft(const base::File& file, unsigned threads);
  MappedDraft(const MappedDraft&) = delete;
  MappedDraft& operator=(const MappedDraft&) = delete;
  ~MappedDraft();

  /// Whether it gains time, and its pages are a small part of `memory`.
  static bool suits(const base::File& file, unsigned threads, u64 memory);

  /// For ranges in roughly rising order. On false, write the bytes in the ordinary way, which also
  /// reports a full disk.
  bool write_at(u64 position, std::string_view bytes);

  void trim(u64 size) const;

 private:
  bool reserve(u64 size);
  bool advise(u64 begin, u64 end, int advice) const;

  const base::File& file_;
  u64 lead_;  // Pages are mapped this far before they are written, and dropped this far after.
  char* bytes_ = nullptr;
  std::atomic<u64> reserved_ = 0;
  std::mutex mutex_;  // Guards growth.
  bool given_up_ = false;
};

}  // namespace lexrow::io
