#include "cli/kmers/write.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <map>
#include <string>

#include "api/kmers/decode.hpp"

namespace lexrow::cli {
namespace {

constexpr u64 most_digits = 20;

/// What follows a k-mer on its line.
struct Ending {
  char text[7];
  u8 size;
};

/// By count. Counts of one and of two digits alternate at random, which a branch cannot foresee.
constexpr auto common_endings = [] {
  std::array<Ending, 1000> endings{};
  for (unsigned count = 1; count < endings.size(); ++count) {
    auto& [text, size] = endings[count];
    text[size++] = '\t';
    for (unsigned unit = 100; unit > 0; unit /= 10) {
      if (count >= unit) text[size++] = static_cast<char>('0' + count / unit % 10);
    }
    text[size++] = '\n';
  }
  return endings;
}();

char* format_ending(u64 count, char* out) {
  if (count < common_endings.size()) [[likely]] {
    std::memcpy(out, &common_endings[count], sizeof(Ending));
    return out + common_endings[count].size;
  }
  *out++ = '\t';
  out = std::to_chars(out, out + most_digits, count).ptr;
  *out++ = '\n';
  return out;
}

/// Returns the end of the lines. It may write up to a limb's letters past that.
char* format_lines(const KmerBatch batch, u64 begin, u64 end, char* out) {
  const u64* limb = &batch.kmers[begin * kmer_limbs(batch.k)];
  for (const u64 count : batch.counts.subspan(begin, end - begin)) {
    for (u64 base = 0; base < batch.k; base += api::bases_per_limb) {
      api::decode_limb(*limb++, out + base);
    }
    out = format_ending(count, out + batch.k);
  }
  return out;
}

void write_batch(const KmerBatch& batch, Output& output, const Session& session) {
  // Pieces take turns to claim their places, and each turn may have to wake a thread.
  const u64 piece_bytes =
      std::clamp<u64>(session.settings.memory / 64 / session.pool.size(), 128 << 10, 1 << 20);
  const u64 longest_line = batch.k + most_digits + 2;
  const u64 lines_per_piece = (piece_bytes - api::bases_per_limb) / longest_line;
  const u64 lines = batch.counts.size();
  const auto format = [&](u64 piece, unsigned /*thread*/, TextBuffer& text) {
    const u64 end = std::min(lines, (piece + 1) * lines_per_piece);
    text.commit(format_lines(batch, piece * lines_per_piece, end, text.room(piece_bytes)));
  };
  output.write_pieces(divide_up(lines, lines_per_piece), format);
}

}  // namespace

void TableWriter::start(const KmerBatch& batch) {
  wait();
  if (session_.pool.size() == 1) return write_batch(batch, output_, session_);
  const KmerBatch kept{batch.k, keep(batch.kmers, kmers_), keep(batch.counts, counts_)};
  writing_ = std::async(std::launch::async, [this, kept] { write_batch(kept, output_, session_); });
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
