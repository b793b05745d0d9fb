// Runs jobs on device memory, in the order of the caller's stream.
#include <algorithm>
#include <utility>

#include "cuda/device_memory.hpp"
#include "cuda/devices.hpp"
#include "cuda/engine.hpp"
#include "cuda/resources.hpp"
#include "cuda/staging.hpp"

namespace lexrow::cuda {
namespace {

/// For arrays that are on the device but misaligned.
class StreamMover final : public Mover {
 public:
  explicit StreamMover(const Workspace& workspace) : workspace_(workspace) {}

  void move(Direction direction, const Area& area, u8* packed) override {
    direction == Direction::in ? copy(packed, area.width, area.data, area.pitch, area)
                               : copy(area.data, area.pitch, packed, area.width, area);
  }

 private:
  void copy(u8* to, u64 to_pitch, const u8* from, u64 from_pitch, const Area& area) const {
    constexpr u64 largest_pitch = 0x7FFFFFFF;
    if (area.contiguous()) {
      workspace_.copy(to, from, area.bytes());
    } else if (area.pitch > area.width && area.pitch <= largest_pitch) {
      check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, area.width, area.rows,
                              cudaMemcpyDefault, workspace_.stream));
    } else {
      for (u64 row = 0; row < area.rows; ++row) {
        workspace_.copy(to + row * to_pitch, from + row * from_pitch, area.width);
      }
    }
  }

  const Workspace& workspace_;
};

class DeviceEngine final : public jobs::Engine {
 public:
  DeviceEngine(int device, const ContextOptions& options, std::unique_ptr<DeviceMemory> memory)
      : device_(device),
        memory_(*memory),
        scratch_(std::move(memory), options.memory_limit),
        workspace_{options.stream, scratch_, shared_bytes_of(device), mailbox_.get()},
        mover_(workspace_) {}

  void run(jobs::Job& job) override {
    const DeviceScope scope(device_);
    require_on_device(device_, job.operands());
    const DeviceMemory::Call call(memory_, scratch_);
    if (std::ranges::all_of(job.operands(), &jobs::Operand::is_aligned)) return job.run(workspace_);
    Staging staging(job.copy());
    staging.take_buffers(workspace_);
    staging.copy_in(mover_);
    staging.job().run(workspace_);
    staging.copy_out(mover_);
  }

  base::Scratch& scratch() override { return scratch_; }

 private:
  int device_;
  DeviceMemory& memory_;  // Owned by the scratch.
  base::Scratch scratch_;
  Pinned mailbox_ = make_pinned(Workspace::mailbox_bytes);
  Workspace workspace_;
  StreamMover mover_;
};

}  // namespace

std::unique_ptr<jobs::Engine> make_device_engine(int device, const ContextOptions& options) {
  require_usable(device);
  const DeviceScope scope(device);
  auto memory = std::make_unique<DeviceMemory>(device, options.stream, options.device_allocator);
  return std::make_unique<DeviceEngine>(device, options, std::move(memory));
}

}  // namespace lexrow::cuda
