#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <map>
#include <string>

#include <lexrow/io/kmer_table.hpp>

#include "base/failure.hpp"
#include "io/kmers/text_table.hpp"

namespace lexrow::io {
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

void write_lines(Output& output, const KmerBatch& batch, const kmers::TableWorkspace& workspace) {
  const u64 bytes = workspace.block_bytes();
  const u64 longest_line = batch.k + most_digits + 2;
  const u64 lines_per_block = (bytes - kmers::bases_per_limb) / longest_line;
  const u64 lines = batch.counts.size();
  const auto format = [&](u64 block, unsigned /*thread*/, base::TextBuffer& text) {
    const u64 end = std::min(lines, (block + 1) * lines_per_block);
    text.commit(format_lines(batch, block * lines_per_block, end, text.room(bytes)));
  };
  output.write_blocks(divide_up(lines, lines_per_block), format);
}

void write_histogram(OutputFile& output, const KmerSummary& summary, std::uint64_t highest) {
  allocating([&] {
    std::map<u64, u64> rows;
    for (const auto& [count, kmers] : summary.spectrum)
      rows[count > highest ? highest + 1 : count] += kmers;
    for (const auto& [count, kmers] : rows) {
      output.write(std::to_string(count) + ' ' + std::to_string(kmers) + '\n');
    }
  });
}

}  // namespace lexrow::io
