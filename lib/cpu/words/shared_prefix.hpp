#pragma once

#include "core/table.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

/// The same words without a prefix that they all share, such as a URL's scheme. It would fill their
/// first chunks, and so waste a round. Where a sample shows none, this reads nothing else.
core::Table without_shared_prefix(const core::Table& table, const Workspace& workspace);

}  // namespace lexrow::cpu
