#include "io/kmers/writer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <map>
#include <string>

#include <strings.h>

#include "base/failure.hpp"
#include "io/codecs/codec.hpp"
#include "io/kmers/kff.hpp"
#include "kmers/decode.hpp"

namespace lexrow::io::kmer_tables {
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
  for (unsigned count = 0; count < endings.size(); ++count) {
    auto& [text, size] = endings[count];
    text[size++] = '\t';
    for (unsigned unit = 100; unit > 0; unit /= 10) {
      if (count >= unit || unit == 1) text[size++] = static_cast<char>('0' + count / unit % 10);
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
    for (u64 base = 0; base < batch.k; base += kmers::bases_per_limb) {
      kmers::decode_limb(*limb++, out + base);
    }
    out = format_ending(count, out + batch.k);
  }
  return out;
}

}  // namespace

OutputFormat format_of_path(std::string_view path) {
  if (codec_of_path(path) != Codec::none) path = path.substr(0, path.rfind('.'));
  const std::string suffix(path.substr(path.size() - std::min<u64>(path.size(), 4)));
  return strcasecmp(suffix.c_str(), ".kff") == 0 ? OutputFormat::kff : OutputFormat::text;
}

// Blocks take turns to claim their places, and each turn may have to wake a thread.
u64 block_bytes(const Environment& environment) {
  return std::clamp<u64>(environment.memory / 64 / environment.pool.size(), 128 << 10, 1 << 20);
}

void write_table(Output& output, OutputFormat format, unsigned k, bool canonical,
                 const Environment& environment, const Producer& produce) {
  if (format != OutputFormat::kff) {
    return produce([&](const KmerBatch& batch) {
      if (format == OutputFormat::text) write_lines(output, batch, environment);
    });
  }
  if (k == 0) reject("an empty text table does not say its k, which KFF needs");
  KffWriter writer(output, k, canonical, environment);
  produce([&](const KmerBatch& batch) { writer.write(batch); });
  if (writer.finish().layout.count_bytes > 4) {
    environment.on_warning(
        "a count is above 4294967295, so counts take 8 bytes, which KMC misreads");
  }
}

void write_lines(Output& output, const KmerBatch& batch, const Environment& environment) {
  const u64 bytes = block_bytes(environment);
  const u64 longest_line = batch.k + most_digits + 2;
  const u64 lines_per_block = (bytes - kmers::bases_per_limb) / longest_line;
  const u64 lines = batch.counts.size();
  const auto format = [&](u64 block, unsigned /*thread*/, base::TextBuffer& text) {
    const u64 end = std::min(lines, (block + 1) * lines_per_block);
    text.commit(format_lines(batch, block * lines_per_block, end, text.room(bytes)));
  };
  output.write_blocks(divide_up(lines, lines_per_block), format);
}

void write_histogram(Output& output, const KmerSummary& summary, u64 highest) {
  std::map<u64, u64> rows;
  for (const auto& [count, kmers] : summary.spectrum) rows[std::min(count, highest + 1)] += kmers;
  std::string text;
  for (const auto& [count, kmers] : rows) {
    text += std::to_string(count) + ' ' + std::to_string(kmers) + '\n';
  }
  output.write(text);
}

}  // namespace lexrow::io::kmer_tables
