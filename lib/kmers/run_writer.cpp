#include "kmers/run_writer.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace lexrow::kmers {

void RunWriter::write(const KmerBatch& batch) {
  while (!try_to_write(batch)) widen_counts();
  run_.size += batch.counts.size();
}

/// Returns whether every count fitted.
bool RunWriter::try_to_write(const KmerBatch& batch) {
  const u64 record = run_.layout.size();
  const u64 step = block_bytes_ / record;
  const u64 size = batch.counts.size();
  std::atomic<bool> fitted = true;
  sink_.write_blocks(divide_up(size, step), [&](u64 block, unsigned, base::TextBuffer& text) {
    const u64 count = std::min(step, size - block * step);
    char* const records = text.room(count * record + RecordLayout::slack);
    if (!run_.layout.encode(batch, block * step, block * step + count, records)) fitted = false;
    text.commit(records + count * record);
  });
  return fitted;
}

// The records move from the last to the first, so that none is overwritten before it is read.
void RunWriter::widen_counts() {
  const base::File& file = *run_.file;
  const RecordLayout narrow = std::exchange(run_.layout, {run_.layout.k, sizeof(u64)});
  std::string from;
  for (u64 end = run_.size; end > 0;) {
    const u64 begin = end - std::min(end, block_bytes_ / narrow.size());
    from.resize((end - begin) * narrow.size());
    read_whole(file, run_.offset + begin * narrow.size(), from);
    std::string to;
    for (u64 i = 0; i < from.size(); i += narrow.size()) {
      to.append(from, i, narrow.key_bytes()).append(sizeof(u64) - narrow.count_bytes, '\0');
      to.append(from, i + narrow.key_bytes(), narrow.count_bytes);
    }
    file.write_at(run_.offset + begin * run_.layout.size(), to);
    end = begin;
  }
  file.seek(run_.offset + run_.size * run_.layout.size());
}

}  // namespace lexrow::kmers
