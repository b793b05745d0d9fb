#pragma once

#include <string_view>
#include <vector>

#include <lexrow/index.hpp>

#include "jobs/column.hpp"

namespace lexrow::tables {

/// Finds single words in a sorted column of text in host memory. A search takes most of its steps
/// in a copy of every 64th word, which stays in the cache where the column does not.
class WordFinder {
 public:
  /// `order` is null if the column is sorted as it lies.
  WordFinder(const jobs::Column& column, jobs::Indices order);

  [[nodiscard]] Index::Range equal_range(std::string_view word) const;
  [[nodiscard]] Index::Range prefix_range(std::string_view prefix) const;

 private:
  [[nodiscard]] u64 position(u64 place) const { return order_ ? order_[place] : place; }
  [[nodiscard]] std::string_view word_at(u64 place) const;

  /// The range of the words whose first `length` bytes equal `query`.
  [[nodiscard]] Index::Range find(std::string_view query, u64 length) const;

  jobs::Column column_;
  jobs::Indices order_;
  Index::Range present_;            // The places of the rows that are not null.
  std::vector<u64> sample_chunks_;  // The first of each, which decide most steps.
  std::vector<char> sample_bytes_;
  std::vector<u64> sample_offsets_{0};
};

}  // namespace lexrow::tables
