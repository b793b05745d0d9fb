#include "lines/order.hpp"

#include <algorithm>
#include <vector>

namespace lexrow::lines {

Order::Order(Context& context, const runs::Batch& batch, bool distinct) {
  const WordOptions direction{.descending = batch.format().descending};
  lines_.resize(batch.size());
  if (distinct) counts_.resize(batch.size());
  batch.with_codes([&](const auto& codes) {
    if (!distinct) return argsort(context, codes, lines_.data(), direction);
    lines_.resize(count_distinct(context, codes, lines_.data(), counts_.data(), direction));
  });
}

void Order::sort_by_count(Context& context, const runs::Batch& batch) {
  const u64 size = lines_.size();
  std::vector<char> words(size * sizeof(u64));
  for (u64 i = 0; i < size; ++i) {
    keys::store_big_endian(batch.count(lines_[i]), &words[i * sizeof(u64)]);
  }
  std::vector<u32> places(size);
  argsort(context, Words{words.data(), size, sizeof(u64)}, places, {.descending = true});
  for (u32& place : places) place = lines_[place];
  std::ranges::copy(places, lines_.data());
}

}  // namespace lexrow::lines
