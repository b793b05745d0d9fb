// Sorts device memory, in the order of the caller's stream.
#include "cuda/devices.hpp"
#include "cuda/engine.hpp"
#include "cuda/offsets.hpp"
#include "cuda/resources.hpp"
#include "cuda/rows/sort_rows.hpp"
#include "cuda/staging.hpp"
#include "cuda/words/sort_words.hpp"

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

class DeviceEngine final : public core::Engine {
 public:
  DeviceEngine(int device, const ContextOptions& options)
      : device_(device),
        scratch_(make_device_allocator(device), options.memory_limit),
        workspace_{options.stream, scratch_, shared_bytes_of(device), mailbox_.get()},
        mover_(workspace_) {}

  core::WordResult sort_words(const core::WordJob& job) override {
    const DeviceScope scope(device_);
    require_on_device(
        device_, {job.table.bytes, job.order.data, job.sorted, job.first.data, job.counts.data});
    Staging staging(Memory::device, workspace_);
    const core::WordJob staged = staging.stage(job);
    staging.copy_in(mover_);
    const core::WordResult result = cuda::sort_words(staged, workspace_);
    staging.copy_out(mover_, result.distinct);
    return result;
  }

  void sort_rows(const core::RowJob& given) override {
    const DeviceScope scope(device_);
    require_on_device(device_, {given.input, given.output, given.order.data});
    Staging staging(Memory::device, workspace_);
    core::RowJob job = given;
    OffsetRange range;
    if (job.offsets) {
      job.offsets = staging.stage_offsets(job.offsets, job.rows);
      staging.copy_in(mover_);
      range = check_segments(job, workspace_);
      job.columns = range.largest_gap;
    }
    job = staging.stage(job, range.first, range.last);
    staging.copy_in(mover_);
    cuda::sort_rows(job, workspace_);
    staging.copy_out(mover_);
  }

  core::Scratch& scratch() override { return scratch_; }

 private:
  int device_;
  core::Scratch scratch_;
  Pinned mailbox_ = make_pinned(Workspace::mailbox_bytes);
  Workspace workspace_;
  StreamMover mover_;
};

}  // namespace

std::unique_ptr<core::Engine> make_device_engine(int device, const ContextOptions& options) {
  require_usable(device);
  const DeviceScope scope(device);
  return std::make_unique<DeviceEngine>(device, options);
}

}  // namespace lexrow::cuda
