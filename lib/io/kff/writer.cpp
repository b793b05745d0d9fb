#include <algorithm>
#include <utility>
#include <vector>

#include "base/failure.hpp"
#include "io/kff/kff.hpp"
#include "kmers/run_writer.hpp"

namespace lexrow::io {
namespace {

/// Every file has the same header up to its variables.
constexpr u64 variables_offset = 12;
/// A raw section's type and its number of blocks.
constexpr u64 section_start_size = 9;
constexpr u64 copy_size = 1 << 20;

using Variables = std::vector<std::pair<std::string_view, u64>>;

std::string number(u64 value) {
  std::string bytes;
  for (int shift = 56; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
  return bytes;
}

std::string variables(const Variables& all) {
  std::string section = 'v' + number(all.size());
  for (const auto& [name, value] : all) section.append(name).append(1, '\0').append(number(value));
  return section;
}

std::string header(const kmers::KmerRun& run, bool canonical) {
  std::string bytes(kff_mark);
  // The version, the encoding, that k-mers are unique, and no free text.
  bytes += {1, 0, alphabetical_encoding, 1, static_cast<char>(canonical), 0, 0, 0, 0};
  bytes += variables(
      {{"k", run.layout.k}, {"max", 1}, {"data_size", run.layout.count_bytes}, {"ordered", 1}});
  return bytes + 'r' + number(run.size);
}

// The index gives each section's place from the index's own end, where the footer starts.
std::string footer(const kmers::KmerRun& run, bool compressed) {
  constexpr u64 index_size = 1 + 8 + 3 * 9 + 8;
  const u64 index = run.offset + run.size * run.layout.size();
  const u64 end = index + index_size;
  std::string bytes = 'i' + number(3);
  bytes += 'v' + number(variables_offset - end);
  bytes += 'r' + number(run.offset - section_start_size - end);
  bytes += 'v' + number(0) + number(0);
  Variables last{{"first_index", index}, {"footer_size", 0}};
  if (compressed) last.emplace(last.begin(), compressed_variable, 1);
  last.back().second = variables(last).size();
  return bytes.append(variables(last)).append(kff_mark);
}

}  // namespace

void write_kff(Output& output, const kmers::TableKind& kind, const Environment& environment,
               const kmers::TableWorkspace& workspace, const kmers::Producer& produce) {
  require(kind.k > 0, "an empty text table does not say its k, which KFF needs");
  const bool canonical = kind.canonical();
  const bool compressed = kind.compresses();
  std::optional<Output> waiting;
  if (output.draft() == nullptr || output.draft()->position() > 0) {
    waiting.emplace(base::File::temporary(environment.temporary_directory), environment);
  }
  Output& draft = waiting ? *waiting : output;
  const base::File& file = *draft.draft();
  draft.write(header({}, canonical));
  kmers::RunWriter writer(kind.k, draft, file, workspace.block_bytes());
  produce([&](const KmerBatch& batch) { writer.write(batch); });
  draft.write(footer(writer.run(), compressed));
  file.write_at(0, header(writer.run(), canonical));

  std::string buffer;
  for (u64 done = 0, size = waiting ? file.position() : 0; done < size; done += buffer.size()) {
    buffer.resize(std::min(copy_size, size - done));
    kmers::read_whole(file, done, buffer);
    output.write(buffer);
  }
  if (writer.run().layout.count_bytes > 4) {
    environment.on_warning(
        "a count is above 4294967295, so counts take 8 bytes, which KMC misreads");
  }
}

}  // namespace lexrow::io
