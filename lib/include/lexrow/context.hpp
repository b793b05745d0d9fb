#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

struct CUstream_st;  // What cudaStream_t points to.

namespace lexrow {

namespace detail {
class ContextState;
}

enum class Backend { automatic, cpu, cuda };

/// `portable` is what the compiler targets by default: SSE2 on x86-64.
enum class InstructionSet { automatic, portable, avx2, avx512 };

/// Serves scratch memory on GPUs from the program's own pool, such as RMM's or PyTorch's. Both
/// calls are made with that GPU current, possibly from several threads.
class DeviceAllocator {
 public:
  virtual ~DeviceAllocator() = default;

  /// Returns memory that is aligned to 256 bytes and ready for work on `stream`, or null if there
  /// is none left.
  virtual void* allocate(std::size_t bytes, CUstream_st* stream) = 0;

  /// All work that used the block has ended.
  virtual void deallocate(void* block, std::size_t bytes) noexcept = 0;
};

struct ContextOptions {
  Backend backend = Backend::automatic;
  /// The GPUs that sort host data; empty means the current one. Device data is sorted where it is.
  std::vector<int> devices{};
  /// Orders the calls on device memory. Null is CUDA's default stream.
  CUstream_st* stream = nullptr;
  /// 0 means every core that the process may use.
  unsigned threads = 0;
  /// The most scratch memory, in bytes, of the CPU back end and of each entry of `devices`. 0 means
  /// no limit. Cutting host data into parts for a GPU takes host memory besides.
  std::size_t memory_limit = 0;
  /// Where k-mer tables past the memory limit spill. Empty means the system's temporary directory.
  std::string temporary_directory{};
  InstructionSet instruction_set = InstructionSet::automatic;
  /// Null means `cudaMalloc`.
  std::shared_ptr<DeviceAllocator> device_allocator{};
};

/// What one call did.
struct Report {
  Backend backend = Backend::automatic;  ///< `automatic` until a call has run.
  std::size_t scratch_bytes = 0;         ///< The most scratch memory in use at once.
};

/// Owns the threads and scratch memory that calls reuse. One thread uses a context at a time;
/// separate contexts are independent.
class Context {
 public:
  Context();
  /// Throws if the options ask for a back end or an instruction set that this machine lacks.
  explicit Context(const ContextOptions& options);
  Context(Context&&) noexcept;
  Context& operator=(Context&&) noexcept;
  ~Context();

  [[nodiscard]] Report last_call() const;

  /// Frees the scratch memory that earlier calls left for reuse.
  void release_scratch();

 private:
  friend class detail::ContextState;

  std::unique_ptr<detail::ContextState> state_;
};

}  // namespace lexrow
