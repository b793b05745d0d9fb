#pragma once

#include "core/word_job.hpp"
#include "cuda/workspace.hpp"

namespace lexrow::cuda {

/// Every array of the job is in device memory, and its indices are aligned.
core::WordResult sort_words(const core::WordJob& job, const Workspace& workspace);

}  // namespace lexrow::cuda
