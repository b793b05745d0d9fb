#pragma once

#include "cpu/workspace.hpp"
#include "jobs/table.hpp"

namespace lexrow::cpu {

/// The same words without a prefix that they all share, such as a URL's scheme. It would fill their
/// first chunks, and so waste a round. Where a sample shows none, this reads nothing else.
jobs::Table without_shared_prefix(const jobs::Table& table, const HostWorkspace& workspace);

}  // namespace lexrow::cpu
