#include "cuda/engine.hpp"

#include "core/number_keys.hpp"
#include "cuda/devices.hpp"
#include "cuda/offsets.hpp"
#include "cuda/rows/sort_rows.hpp"
#include "cuda/staging.hpp"
#include "cuda/words/sort_words.hpp"

namespace lexrow::cuda {
namespace {

using Use = Staging::Use;

core::WordJob stage_words(core::WordJob job, Staging& staging) {
  core::Table& table = job.table;
  if (table.fixed_width()) {
    table.bytes = staging.stage(Area{table.bytes, table.extent()}, 1, Use::read);
    table.offsets = staging.stage(table.offsets, table.count, Use::update);
  } else {
    if (job.memory == Memory::host) {
      const u64 first = table.offsets[0];
      const Area used{table.bytes + first, table.offsets[table.count] - first};
      table.bytes = staging.stage(used, 1, Use::read) - first;
    }
    table.offsets = staging.stage(table.offsets, table.count + 1, Use::read);
  }
  job.sorted = staging.stage(Area{job.sorted, table.count * table.width}, 1, Use::write);
  for (core::Indices* output : {&job.order, &job.first, &job.counts}) {
    *output = staging.stage(*output, table.count, Use::write);
  }
  return job;
}

core::RowJob stage_matrix(core::RowJob job, Staging& staging) {
  const u32 size = core::size_of(job.type);
  const bool in_place = job.output == job.input;
  const Area input{job.input, job.columns * size, job.rows, job.input_stride * size};
  const Area output{job.output, job.kept * size, job.rows, job.output_stride * size};
  u8* staged_input = staging.stage(input, size, in_place ? Use::update : Use::read);
  job.input = staged_input;
  job.output = in_place ? staged_input : staging.stage(output, size, Use::write);
  if (job.input != input.data) job.input_stride = job.columns;
  if (job.output != output.data) job.output_stride = job.kept;
  job.order = staging.stage(job.order, job.rows * job.kept, Use::write);
  return job;
}

core::RowJob stage_segments(core::RowJob job, Staging& staging, const Workspace& workspace) {
  const u32 size = core::size_of(job.type);
  const auto misaligned = [](const u8* data, u32 alignment) {
    return data != nullptr && reinterpret_cast<std::uintptr_t>(data) % alignment != 0;
  };
  job.offsets = staging.stage(job.offsets, job.rows + 1, Use::read);
  if (job.memory == Memory::device && !misaligned(job.input, size) &&
      !misaligned(job.order.data, job.order.width)) {
    return job;
  }
  const auto [first, last, longest] =
      check_rising(job.offsets, job.rows, 0, job.offset_limit, workspace);
  const Area used{job.input + first * size, (last - first) * size};
  u8* values = staging.stage(used, size, job.output ? Use::update : Use::read) - first * size;
  job.input = values;
  if (job.output != nullptr) job.output = values;
  if (job.order) job.order = staging.stage(job.order + first, last - first, Use::write) + -first;
  return job;
}

u32 shared_bytes_of(int device) {
  int bytes = 0;
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  return bytes;
}

class Engine final : public core::Engine {
 public:
  Engine(int device, const ContextOptions& options)
      : device_(device),
        scratch_(make_device_allocator(device), options.memory_limit),
        workspace_{options.stream, scratch_, shared_bytes_of(device)} {}

  core::WordResult sort_words(const core::WordJob& job) override {
    const DeviceScope scope(device_);
    if (job.memory == Memory::device) {
      require_on_device(
          device_, {job.table.bytes, job.order.data, job.sorted, job.first.data, job.counts.data});
    }
    Staging staging(job.memory, workspace_);
    const core::WordJob staged = stage_words(job, staging);
    const core::WordResult result = cuda::sort_words(staged, workspace_);
    for (const core::Indices& output : {staged.first, staged.counts}) {
      staging.truncate(output.data, result.distinct * output.width);
    }
    staging.finish();
    return result;
  }

  void sort_rows(const core::RowJob& job) override {
    const DeviceScope scope(device_);
    if (job.memory == Memory::device) {
      require_on_device(device_, {job.input, job.output, job.order.data});
    }
    Staging staging(job.memory, workspace_);
    cuda::sort_rows(
        job.offsets ? stage_segments(job, staging, workspace_) : stage_matrix(job, staging),
        workspace_);
    staging.finish();
  }

  core::Scratch& scratch() override { return scratch_; }

 private:
  int device_;
  core::Scratch scratch_;
  Workspace workspace_;
};

}  // namespace

std::unique_ptr<core::Engine> make_engine(int device, const ContextOptions& options,
                                          core::ThreadPool& /*pool*/) {
  require_usable(device);
  return std::make_unique<Engine>(device, options);
}

}  // namespace lexrow::cuda
