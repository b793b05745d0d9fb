// Gives kernels aligned device copies of those arrays of a job that are in host memory or
// misaligned, and passes the others through.
#pragma once

#include <vector>

#include "core/row_job.hpp"
#include "core/word_job.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Rows of bytes in the caller's memory.
struct Area {
  u8* data = nullptr;
  u64 width = 0;
  u64 rows = 1;
  u64 pitch = 0;

  [[nodiscard]] u64 bytes() const { return rows * width; }
  [[nodiscard]] bool contiguous() const { return rows == 1 || pitch == width; }
};

enum class Direction { in, out };

/// Copies between an area and device memory in which its rows lie back to back.
class Mover {
 public:
  virtual ~Mover() = default;
  virtual void move(Direction direction, const Area& area, u8* packed) = 0;
};

class Staging {
 public:
  Staging(Memory memory, const Workspace& workspace) : memory_(memory), workspace_(workspace) {}

  /// These take the buffers, and return the job that the kernels will see. They copy nothing.
  core::WordJob stage(core::WordJob job);
  /// `first` and `last` are the range of a job's segments.
  core::RowJob stage(core::RowJob job, u64 first, u64 last);
  core::Indices stage_offsets(core::Indices offsets, u64 count);

  /// Copies in the inputs staged since the last such call.
  void copy_in(Mover& mover);
  /// Of a word job's `first` and `counts`, only `distinct` entries are copied out.
  void copy_out(Mover& mover, u64 distinct = 0);

 private:
  enum class Use { read, write, update, write_distinct };

  struct Copy {
    Area area;
    Buffer<u8> buffer;
    Use use;
  };

  /// Returns `data` itself if no copy is needed.
  u8* stage(const u8* data, u64 width, u64 rows, u64 pitch, u32 alignment, Use use);
  core::Indices stage(core::Indices indices, u64 count, Use use);

  Memory memory_;
  const Workspace& workspace_;
  std::vector<Copy> copies_;
  u64 copied_in_ = 0;
};

}  // namespace lexrow::cuda
