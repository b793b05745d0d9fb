#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct CUstream_st;  // What cudaStream_t points to.

namespace lexrow {

namespace detail {
class ContextState;
}

namespace io {
class Codecs;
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

/// Follows a context's calls, and may cancel them: what a function throws ends the call and passes
/// through, and the context stays usable. The functions must not use the context. Any of its
/// threads may call them, and several at once.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Called between two pieces of work on the CPU, mostly a few milliseconds apart.
  virtual void on_progress() {}
  /// A job on lines or files goes on to a step such as "read", "sort" or "write".
  virtual void on_phase(std::string_view /*name*/) {}
  /// So many more bytes of a file, as it is stored, have been read or written.
  virtual void on_read(std::uint64_t /*bytes*/) {}
  virtual void on_written(std::uint64_t /*bytes*/) {}
  /// Data comes from a terminal or may go to one, where a progress line would be in its way.
  virtual void on_terminal() {}
  /// The call goes on, but its input may not be what was meant.
  virtual void on_warning(std::string_view /*message*/) {}
  /// Says how the work is being done, for a log.
  virtual void on_detail(std::string_view /*message*/) {}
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
  std::shared_ptr<Observer> observer{};
  /// Takes the place of the codecs that lexrow::io would load. See <lexrow/io/codecs.hpp>.
  std::shared_ptr<io::Codecs> codecs{};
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

  [[nodiscard]] const ContextOptions& options() const;
  [[nodiscard]] Report last_call() const;

  /// Frees the scratch memory that earlier calls left for reuse.
  void release_scratch();

 private:
  friend class detail::ContextState;

  std::unique_ptr<detail::ContextState> state_;
};

}  // namespace lexrow
