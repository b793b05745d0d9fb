#pragma once

#include <optional>
#include <string>

#include "lines/job.hpp"

namespace lexrow::lines {

struct Disorder {
  u64 position;
  std::string line;
};

/// The first line that is out of order, or under -u that ties with the one before.
std::optional<Disorder> check_order(runs::Input& input, Job& job);

}  // namespace lexrow::lines
