#pragma once

#include <span>
#include <string>

#include <lexrow/kmers.hpp>

#include "core/basics.hpp"

namespace lexrow::api {

/// K-mers and their counts in temporary files. The files have no names, so they go with the
/// process however it ends.
class Spill {
 public:
  /// A sorted table among the entries.
  struct Run {
    u64 begin = 0;
    u64 end = 0;
  };

  /// An empty `directory` means the system's.
  Spill(unsigned k, const std::string& directory);

  [[nodiscard]] unsigned k() const { return k_; }
  [[nodiscard]] u64 size() const { return size_; }

  void append(const KmerBatch& batch);

  /// Any number of threads may read at once.
  void read(u64 first, u64 count, u64* kmers, u64* counts) const;

 private:
  class File {
   public:
    explicit File(std::string directory);
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File();

    void append(std::span<const std::byte> bytes);
    void read(u64 position, std::span<std::byte> bytes) const;

   private:
    [[noreturn]] void fail(const char* action, int code) const;

    std::string directory_;
    int descriptor_;
  };

  unsigned k_;
  u64 size_ = 0;
  File kmers_;
  File counts_;
};

}  // namespace lexrow::api
