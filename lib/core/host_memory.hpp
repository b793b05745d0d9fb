#pragma once

#include <memory>

#include "core/scratch.hpp"

namespace lexrow::core {

/// Large blocks are mapped on huge pages where the system allows, and go back to it when freed.
std::unique_ptr<Allocator> make_host_allocator();

}  // namespace lexrow::core
