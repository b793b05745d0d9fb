#include "cuda/staging.hpp"

#include <algorithm>

#include <lexrow/error.hpp>

#include "jobs/transfer_job.hpp"

namespace lexrow::cuda {

void Staging::take_buffers(const Workspace& workspace) {
  for (const jobs::Operand& operand : job_->operands()) {
    if (job_->memory() == Memory::device && operand.is_aligned()) continue;
    const Area area = operand.area();
    // Never empty, since a null array would mean that the job has none.
    copies_.push_back({operand, area, workspace.take<u8>(std::max<u64>(area.bytes(), 1))});
    operand.redirect(copies_.back().buffer.data());
  }
}

void Staging::copy_in(Mover& mover) const {
  for (const auto& [operand, original, buffer] : copies_) {
    if (operand.is_read()) mover.move(Direction::in, original, buffer.data());
  }
}

void Staging::copy_out(Mover& mover) const {
  for (const auto& [operand, original, buffer] : copies_) {
    if (!operand.is_written()) continue;
    Area written = original;
    written.width = operand.written_width();
    try {
      mover.move(Direction::out, written, buffer.data());
    } catch (const Error& error) {
      // Running out of memory promises that the data is whole, and it may be half written by now.
      throw Error(ErrorCode::device_failure, error.what());
    }
  }
}

}  // namespace lexrow::cuda

void lexrow::jobs::TransferJob::run(const cuda::Workspace& workspace) const {
  workspace.copy(to_host ? host : array, to_host ? array : host, bytes);
  workspace.wait();
}
