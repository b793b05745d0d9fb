#include "cli/kmers/write.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <string>

namespace lexrow::cli {
namespace {

void write_batch(const KmerBatch& batch, Output& output) {
  constexpr u64 piece_bytes = 512 << 10;
  constexpr u64 most_digits = 20;
  const u64 longest_line = batch.k + most_digits + 2;
  const u64 lines_per_piece = piece_bytes / longest_line;
  const u64 lines = batch.counts.size();
  const auto format = [&](u64 piece, unsigned /*thread*/, TextBuffer& text) {
    char* out = text.room(piece_bytes);
    const u64 end = std::min(lines, (piece + 1) * lines_per_piece);
    for (u64 i = piece * lines_per_piece; i < end; ++i) {
      decode_kmer(batch, i, out);
      out += batch.k;
      *out++ = '\t';
      out = std::to_chars(out, out + most_digits, batch.counts[i]).ptr;
      *out++ = '\n';
    }
    text.commit(out);
  };
  output.write_pieces(divide_up(lines, lines_per_piece), format);
}

}  // namespace

void TableWriter::start(const KmerBatch& batch) {
  wait();
  if (session_.pool.size() == 1) return write_batch(batch, output_);
  const KmerBatch kept{batch.k, keep(batch.kmers, kmers_), keep(batch.counts, counts_)};
  writing_ = std::async(std::launch::async, [this, kept] { write_batch(kept, output_); });
}

void TableWriter::wait() {
  if (writing_.valid()) writing_.get();
}

std::span<const u64> TableWriter::keep(std::span<const u64> values,
                                       core::Buffer<u64>& buffer) const {
  if (buffer.size() < values.size()) {
    buffer = {};
    session_.scratch.release();
    buffer = session_.scratch.take<u64>(values.size() + values.size() / 4);
  }
  session_.pool.for_ranges(values.size(), 1 << 16, [&](u64 begin, u64 end, unsigned /*thread*/) {
    std::copy_n(&values[begin], end - begin, &buffer[begin]);
  });
  return buffer.span().first(values.size());
}

void write_histogram(const KmerSummary& summary, Output& output) {
  constexpr u64 last_count = 10'001;
  std::map<u64, u64> rows;
  for (const auto& [count, kmers] : summary.spectrum) rows[std::min(count, last_count)] += kmers;
  std::string text;
  for (const auto& [count, kmers] : rows) {
    text += std::to_string(count) + ' ' + std::to_string(kmers) + '\n';
  }
  output.write(text);
}

}  // namespace lexrow::cli
