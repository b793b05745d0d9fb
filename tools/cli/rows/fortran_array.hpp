#pragma once

#include <functional>
#include <memory>

#include "cli/rows/npy_header.hpp"
#include "cli/rows/request.hpp"
#include "core/scratch.hpp"

namespace lexrow::cli::rows {

/// The data of an array in Fortran order, whose every row is spread over the whole file. It is held
/// in memory or, past `memory` bytes, in a mapped temporary file.
class FortranArray {
 public:
  FortranArray(const Request& request, const NpyHeader& header, u64 memory);

  /// Copies rows to `to`, back to back. They are numbered as in C order.
  void gather(u64 first, u64 count, char* to) const;

 private:
  void spill(const Request& request);
  [[nodiscard]] u64 start_of(u64 row) const;

  const NpyHeader& header_;
  core::ThreadPool& pool_;
  core::Buffer<char> buffer_;
  std::unique_ptr<void, std::function<void(void*)>> mapping_;
};

}  // namespace lexrow::cli::rows
