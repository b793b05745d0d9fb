#pragma once

#include <memory>

#include "base/scratch.hpp"

namespace lexrow::base {

/// Large blocks are mapped on huge pages where the system allows, and go back to it when freed.
std::unique_ptr<Allocator> make_host_allocator();

}  // namespace lexrow::base
