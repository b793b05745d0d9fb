#pragma once

#include <cuda_runtime_api.h>

#include "jobs/operation.hpp"

namespace lexrow::cuda {

/// Fails if this build has no code that the current device can run.
cudaError_t probe_kernel_image();

/// The most shared memory that a block can have.
u32 shared_bytes_of(int device);

/// Throws `unavailable`, with the reason, unless lexrow's kernels run on the device.
void require_usable(int device);

/// Throws unless the device can reach every array that is not empty. A kernel that met a host
/// pointer would end the process's whole CUDA context.
void require_on_device(int device, const jobs::Operands& operands);

/// Throws if an array is in device memory, which the host cannot read.
void require_on_host(const jobs::Operands& operands);

}  // namespace lexrow::cuda
