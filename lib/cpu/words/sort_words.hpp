#pragma once

#include <functional>

#include "cpu/words/msd_radix.hpp"
#include "cpu/workspace.hpp"
#include "jobs/word_job.hpp"

namespace lexrow::cpu {

jobs::WordResult sort_words(const jobs::WordJob& job, const HostWorkspace& workspace);

/// Writes the job's outputs from the order that `find` fills in. `find` returns its rounds.
jobs::WordResult write_outputs(const jobs::WordJob& job, const HostWorkspace& workspace,
                               const std::function<unsigned(const Order&)>& find);

}  // namespace lexrow::cpu
