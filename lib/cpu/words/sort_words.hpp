#pragma once

#include <functional>

#include "core/word_job.hpp"
#include "cpu/words/msd_radix.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

core::WordResult sort_words(const core::WordJob& job, const Workspace& workspace);

/// Writes the job's outputs from the order that `find` fills in. `find` returns its rounds.
core::WordResult write_outputs(const core::WordJob& job, const Workspace& workspace,
                               const std::function<unsigned(const Order&)>& find);

}  // namespace lexrow::cpu
