#include "cpu/words/sort_words.hpp"

#include <algorithm>
#include <numeric>
#include <string_view>
#include <vector>

namespace lexrow::cpu {

core::WordResult sort_words(const core::WordJob& job, const Workspace& /*workspace*/) {
  const core::Table& table = job.table;
  const auto text = [&](u64 i) {
    return std::string_view(reinterpret_cast<const char*>(table[i].bytes), table[i].size);
  };
  std::vector<u64> order(table.count);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](u64 a, u64 b) {
    return job.descending ? text(b) < text(a) : text(a) < text(b);
  });

  core::WordResult result;
  if (job.order) {
    for (u64 i = 0; i < table.count; ++i) job.order.set(i, order[i]);
  } else if (job.counts) {
    for (u64 i = 0, start = 0; i < table.count; start = i, ++result.distinct) {
      while (i < table.count && text(order[i]) == text(order[start])) ++i;
      job.first.set(result.distinct, order[start]);
      job.counts.set(result.distinct, i - start);
    }
  } else if (job.sorted) {
    std::vector<u8> sorted;
    for (const u64 i : order) sorted.insert(sorted.end(), text(i).begin(), text(i).end());
    std::ranges::copy(sorted, job.sorted);
  } else {
    for (u64& i : order) i = table.offsets[i];
    for (u64 i = 0; i < table.count; ++i) table.offsets.set(i, order[i]);
  }
  return result;
}

}  // namespace lexrow::cpu
