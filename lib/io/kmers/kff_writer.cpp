#include <algorithm>
#include <atomic>
#include <initializer_list>
#include <utility>

#include "base/failure.hpp"
#include "io/kmers/kff.hpp"
#include "io/kmers/writer.hpp"

namespace lexrow::io::kmer_tables {
namespace {

/// Every file has the same header up to its variables.
constexpr u64 variables_offset = 12;
/// A raw section's type and its number of blocks.
constexpr u64 section_start_size = 9;
constexpr u64 copy_size = 1 << 20;

std::string number(u64 value) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

std::string variables(std::initializer_list<std::pair<std::string_view, u64>> all) {
  std::string section = 'v' + number(all.size());
  for (const auto& [name, value] : all) section.append(name).append(1, '\0').append(number(value));
  return section;
}

void read_exactly(const base::File& file, u64 position, std::span<char> bytes) {
  if (file.read_at(position, bytes) < bytes.size()) fail_system("read", file.name(), EIO);
}

}  // namespace

KffWriter::KffWriter(Output& output, unsigned k, bool canonical, const Environment& environment)
    : output_(output), environment_(environment), canonical_(canonical), run_{.layout = {k, 4}} {
  if (output.draft() == nullptr) {
    draft_ = &waiting_.emplace(base::File::temporary(environment.temporary_directory), environment);
  }
  const std::string start = header();
  draft_->write(start);
  run_.offset = start.size();
}

void KffWriter::write(const KmerBatch& batch) {
  while (!try_to_write(batch)) widen_counts();
  run_.size += batch.counts.size();
}

kmers::KmerRun KffWriter::finish() {
  const base::File& file = *draft_->draft();
  draft_->write(footer());
  file.write_at(0, header());
  if (waiting_) {
    std::string buffer;
    for (u64 done = 0, size = file.position(); done < size; done += buffer.size()) {
      buffer.resize(std::min(copy_size, size - done));
      read_exactly(file, done, buffer);
      output_.write(buffer);
    }
  }
  return run_;
}

/// Returns whether every count fitted.
bool KffWriter::try_to_write(const KmerBatch& batch) {
  const u64 record = run_.layout.size();
  const u64 step = block_bytes(environment_) / record;
  const u64 size = batch.counts.size();
  std::atomic<bool> fitted = true;
  draft_->write_blocks(divide_up(size, step), [&](u64 block, unsigned, base::TextBuffer& text) {
    const u64 count = std::min(step, size - block * step);
    char* const records = text.room(count * record + kmers::RecordLayout::slack);
    if (!run_.layout.encode(batch, block * step, block * step + count, records)) fitted = false;
    text.commit(records + count * record);
  });
  return fitted;
}

// The records move from the last to the first, so that none is overwritten before it is read.
void KffWriter::widen_counts() {
  const base::File& file = *draft_->draft();
  const kmers::RecordLayout narrow = std::exchange(run_.layout, {run_.layout.k, sizeof(u64)});
  std::string from;
  for (u64 end = run_.size; end > 0;) {
    const u64 begin = end - std::min(end, copy_size / narrow.size());
    from.resize((end - begin) * narrow.size());
    read_exactly(file, run_.offset + begin * narrow.size(), from);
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

std::string KffWriter::header() const {
  std::string bytes(kff_mark);
  // The version, the encoding, that k-mers are unique, and no free text.
  bytes += {1, 0, alphabetical_encoding, 1, static_cast<char>(canonical_), 0, 0, 0, 0};
  bytes += variables(
      {{"k", run_.layout.k}, {"max", 1}, {"data_size", run_.layout.count_bytes}, {"ordered", 1}});
  return bytes + 'r' + number(run_.size);
}

// The index gives each section's place from the index's own end, where the footer starts.
std::string KffWriter::footer() const {
  constexpr u64 index_size = 1 + 8 + 3 * 9 + 8;
  const u64 index = run_.offset + run_.size * run_.layout.size();
  const u64 end = index + index_size;
  std::string bytes = 'i' + number(3);
  bytes += 'v' + number(variables_offset - end);
  bytes += 'r' + number(run_.offset - section_start_size - end);
  bytes += 'v' + number(0) + number(0);
  const auto last = [&](u64 size) {
    return variables({{"first_index", index}, {"footer_size", size}});
  };
  return bytes.append(last(last(0).size())).append(kff_mark);
}

}  // namespace lexrow::io::kmer_tables
