#pragma once

#include "core/word_job.hpp"
#include "cpu/workspace.hpp"

namespace lexrow::cpu {

core::WordResult sort_words(const core::WordJob& job, const Workspace& workspace);

}  // namespace lexrow::cpu
