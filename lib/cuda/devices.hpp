#pragma once

#include <initializer_list>

#include "core/basics.hpp"

namespace lexrow::cuda {

/// The most shared memory that a block can have.
u32 shared_bytes_of(int device);

/// Throws `unavailable`, with the reason, unless lexrow's kernels run on the device.
void require_usable(int device);

/// Throws unless the device can reach every array that is not null. A kernel that met a host
/// pointer would end the process's whole CUDA context.
void require_on_device(int device, std::initializer_list<const void*> arrays);

/// Throws if an array is in device memory, which the host cannot read.
void require_on_host(std::initializer_list<const void*> arrays);

}  // namespace lexrow::cuda
