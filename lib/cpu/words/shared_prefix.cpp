#include "cpu/words/shared_prefix.hpp"

#include <algorithm>
#include <cstring>

#include "base/sample.hpp"
#include "cpu/primitives.hpp"
#include "cpu/tuning.hpp"
#include "jobs/column.hpp"

namespace lexrow::cpu {
namespace {

jobs::Word sample_prefix(const jobs::Table& table) {
  const base::Sample sample{tuning::prefix_samples, table.count};
  jobs::Word prefix = table[0];
  for (u64 i = 0; i < sample.size && prefix.size >= tuning::shortest_skipped_prefix; ++i) {
    const jobs::Word word = table[sample[i]];
    const u8* const end = prefix.bytes + std::min(prefix.size, word.size);
    prefix.size = std::mismatch(prefix.bytes, end, word.bytes).first - prefix.bytes;
  }
  return prefix;
}

}  // namespace

jobs::Table without_shared_prefix(const jobs::Table& table, const HostWorkspace& workspace) {
  if (table.count <= tuning::largest_undivided) return table;
  const jobs::Word prefix = sample_prefix(table);
  if (prefix.size < tuning::shortest_skipped_prefix || prefix.size == table.width) return table;
  const auto lacks_prefix = [=](u64 i) {
    prefetch_ahead(table, i);
    return table[i].size < prefix.size ||
           std::memcmp(table[i].bytes, prefix.bytes, prefix.size) != 0;
  };
  if (Primitives{workspace}.find_first(table.count, lacks_prefix) < table.count) return table;

  jobs::Table rest = table;
  rest.bytes += prefix.size;
  if (table.fixed_width()) {
    rest.width -= prefix.size;
  } else {
    rest.terminator_size += prefix.size;  // Each word still ends where it did.
    rest.range.last -= prefix.size;
  }
  return rest;
}

}  // namespace lexrow::cpu
