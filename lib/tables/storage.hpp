#pragma once

#include <vector>

#include <lexrow/array.hpp>
#include <lexrow/context.hpp>

#include "base/scratch.hpp"
#include "base/thread_pool.hpp"

namespace lexrow::tables {

/// Holds the arrays that are made for a table. The host makes them, so for a table on a GPU their
/// input is downloaded, and they are uploaded.
class Storage {
 public:
  /// `context` does the work, and `lender` lends the memory. Only `lender` has to outlive this.
  Storage(Context& context, Context& lender, Memory memory)
      : context_(&context), lender_(&lender), memory_(memory) {}

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] Memory memory() const { return memory_; }
  [[nodiscard]] base::ThreadPool& pool() const;

  /// The host's view of one of the table's arrays, valid until `drop_downloads`.
  const u8* on_host(const void* array, u64 bytes);
  void drop_downloads() { downloads_.clear(); }

  /// Host memory to fill, and to pass to `keep`.
  [[nodiscard]] base::Buffer<u8> draft(u64 bytes) const;
  /// Returns the draft's address in the table's memory. A GPU is the one last downloaded from.
  const u8* keep(base::Buffer<u8> draft);

  /// An array in the same memory as `neighbour`, for a job to fill.
  u8* take_beside(const void* neighbour, u64 bytes);

 private:
  Context* context_;
  Context* lender_;
  Memory memory_;
  const void* last_downloaded_ = nullptr;
  std::vector<base::Buffer<u8>> downloads_;
  std::vector<base::Buffer<u8>> kept_;
};

}  // namespace lexrow::tables
