// Sorting files of lines, CSV, JSON Lines or binary records, as `lexrow sort` does. It is part of
// lexrow::io.
//
// "-" is standard input or output, and a suffix names the compression. Tables may be in UTF-16. A
// key with a `column` reads files named *.jsonl or *.ndjson as JSON Lines, unless `csv` is set.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <lexrow/context.hpp>
#include <lexrow/lines.hpp>

namespace lexrow::io {

/// The output may be one of the inputs: a file there changes only when all has gone well.
void sort_lines(Context& context, const std::vector<std::string>& inputs, const std::string& output,
                const LineOptions& options = {});

/// The same for inputs that are sorted already. Lines of an earlier one win ties.
void merge_lines(Context& context, const std::vector<std::string>& inputs,
                 const std::string& output, const LineOptions& options = {});

struct Disorder {
  std::uint64_t position = 0;  ///< From 0.
  std::string line{};          ///< Without its line end.
};

/// The first line that is out of order, or under `unique` that ties with the one before.
std::optional<Disorder> find_disorder(Context& context, const std::string& input,
                                      const LineOptions& options = {});

}  // namespace lexrow::io
