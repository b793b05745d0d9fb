#pragma once

#include "columns/search.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

/// Runs the searcher's loop, and writes its places.
void look_up(const columns::Searcher& searcher, const HostWorkspace& workspace);

}  // namespace lexrow::cpu
