#pragma once

#include <vector>

#include "base/file.hpp"
#include "base/scratch.hpp"
#include "io/rows/npy_header.hpp"
#include "io/rows/request.hpp"

namespace lexrow::io::rows {

/// The data of an array in Fortran order, whose every row is spread over the whole file. Past
/// `memory` bytes it goes to a temporary file, and comes back a slab at a time: a part that holds
/// consecutive rows, and is itself an array in Fortran order.
class FortranArray {
 public:
  FortranArray(const Request& request, const NpyHeader& header, u64 memory, base::Scratch& scratch);

  /// Copies the next rows to `to`, back to back. They come as in C order.
  void read(u64 count, char* to);

 private:
  void spill(const Request& request);
  void load_slab();
  void gather(u64 first, u64 count, char* to) const;
  [[nodiscard]] u64 start_of(u64 row) const;

  const NpyHeader& header_;
  base::ThreadPool& pool_;
  base::File file_;
  u64 next_row_ = 0;

  // A slab has one index of each axis in front of `axis_`, some of that axis, and all of the
  // others.
  u64 axis_ = 0;
  u64 rows_per_index_ = 0;
  u64 most_indices_ = 0;
  base::Buffer<char> slab_;
  std::vector<u64> slab_shape_;  // From `axis_` on.
  u64 slab_begin_ = 0;           // Its rows.
  u64 slab_end_ = 0;
};

}  // namespace lexrow::io::rows
