#pragma once

#include <vector>

#include <lexrow/array.hpp>

#include "core/indices.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Rows of bytes in the caller's memory.
struct Area {
  const u8* data = nullptr;
  u64 width = 0;
  u64 rows = 1;
  u64 pitch = 0;
};

/// Gives kernels aligned device copies of those arrays of one call that are in host memory or
/// misaligned, and passes the others through.
class Staging {
 public:
  enum class Use { read, write, update };

  Staging(Memory memory, const Workspace& workspace) : memory_(memory), workspace_(workspace) {}

  /// The copy's rows lie back to back. Returns `area.data` if no copy is needed.
  u8* stage(const Area& area, u32 alignment, Use use);
  core::Indices stage(core::Indices indices, u64 count, Use use);

  /// Shortens what `finish` copies back from a staged array of one row.
  void truncate(const u8* staged, u64 bytes);

  /// Copies the outputs back, and waits for them if they are in host memory.
  void finish();

 private:
  struct Copy {
    Area area;
    Buffer<u8> buffer;
    Use use;
  };

  void copy_rows(u8* to, u64 to_pitch, const u8* from, u64 from_pitch, const Area& area) const;

  Memory memory_;
  const Workspace& workspace_;
  std::vector<Copy> copies_;
};

}  // namespace lexrow::cuda
