#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "cli/common/session.hpp"
#include "cli/sort/batch.hpp"

namespace lexrow::cli::sort {

/// What every step of one `lexrow sort` shares.
struct Job {
  explicit Job(const Options& given)
      : options(given), session(given.settings), encoder(given.ordering, given.layout) {}

  /// The bytes that batches, and the sorting of them, may take.
  [[nodiscard]] u64 memory() const { return std::max<u64>(options.settings.memory, 1024); }

  /// Negative if the line with code `a` comes first, and 0 for a tie.
  [[nodiscard]] int compare(std::string_view a, std::string_view b) const {
    return options.ordering.descending ? b.compare(a) : a.compare(b);
  }

  std::unique_ptr<Batch> open(std::span<const std::string> paths) {
    return std::make_unique<Batch>(std::make_unique<FileSource>(paths, options.layout, session.log),
                                   options.layout, encoder);
  }

  const Options& options;
  Session session;
  const KeyEncoder encoder;
};

}  // namespace lexrow::cli::sort
