#include "cpu/rows/sort_rows.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <vector>

#include "core/number_keys.hpp"

namespace lexrow::cpu {

void sort_rows(const core::RowJob& job, const Workspace& /*workspace*/) {
  core::with_key_type(job.type, [&]<class Key>(Key) {
    const core::KeyCodec<Key> codec(job.type, job.descending, job.nan_first);
    std::vector<std::tuple<Key, u64, Key>> items;
    for (u64 row = 0; row < job.rows; ++row) {
      const u64 from = job.offsets ? job.offsets[row] : row * job.input_stride;
      const u64 to = job.offsets ? from : row * job.output_stride;
      items.resize(job.offsets ? job.offsets[row + 1] - from : job.columns);
      for (u64 i = 0; i < items.size(); ++i) {
        Key bits;
        std::memcpy(&bits, job.input + (from + i) * sizeof(Key), sizeof(Key));
        items[i] = {job.order ? codec.encode_folded(bits) : codec.encode(bits), i, bits};
      }
      std::ranges::sort(items);
      for (u64 i = 0; i < (job.offsets ? items.size() : job.kept); ++i) {
        const auto& [key, column, bits] = items[i];
        if (job.order) job.order.set((job.offsets ? from : row * job.kept) + i, column);
        if (job.output) std::memcpy(job.output + (to + i) * sizeof(Key), &bits, sizeof(Key));
      }
    }
  });
}

}  // namespace lexrow::cpu
