#pragma once

#include "cuda/workspace.hpp"
#include "jobs/word_job.hpp"

namespace lexrow::cuda {

/// Every array of the job is in device memory, and its indices are aligned.
jobs::WordResult sort_words(const jobs::WordJob& job, const Workspace& workspace);

}  // namespace lexrow::cuda
