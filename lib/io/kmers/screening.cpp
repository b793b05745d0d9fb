#include "io/kmers/screening.hpp"

#include <algorithm>
#include <deque>

#include "base/failure.hpp"
#include "io/kmers/hit_counter.hpp"
#include "io/kmers/letters.hpp"
#include "io/sequences/reader.hpp"
#include "io/sequences/records.hpp"
#include "kmers/parts.hpp"

namespace lexrow::io::kmer_tables {
namespace {

using sequences::Records;

constexpr u64 places_per_task = 1 << 14;
constexpr u64 records_per_task = 1 << 10;

void write_records(std::span<const Records* const> files, std::span<const u64> kept,
                   Output& output) {
  const auto format = [&](u64 block, unsigned /*thread*/, base::TextBuffer& text) {
    const std::span<const u64> rest = kept.subspan(block * records_per_task);
    for (const u64 i : rest.first(std::min(rest.size(), records_per_task))) {
      for (const Records* file : files) {
        text.append(file->text(i));
        const char last = file->text(i).back();
        if (files.size() > 1 && last != '\n' && last != '\r') text.append('\n');
      }
    }
  };
  output.write_blocks(divide_up(kept.size(), records_per_task), format);
}

void require_k(const Table::Kind& kind) {
  if (kind.k == 0) reject(kind.name + " is empty, and so does not say its k");
}

}  // namespace

std::vector<u64> pack_queries(const Table::Kind& kind, std::span<const std::string_view> kmers) {
  require_k(kind);
  const u64 limbs = kmer_limbs(kind.k);
  std::vector<u64> packed(kmers.size() * limbs);
  for (u64 i = 0; i < kmers.size(); ++i) {
    if (kmers[i].size() != kind.k ||
        extract_kmers(kmers[i], kind.k, kind.canonical, &packed[i * limbs]) == 0) {
      reject(quote(kmers[i]) + " is not " + std::to_string(kind.k) +
             " of the letters A, C, G and T");
    }
  }
  return packed;
}

void query_kmers(const Table& table, CountBounds bounds, std::span<const u64> kmers, Output& output,
                 Workspace& workspace) {
  const unsigned k = table.kind().k;
  const auto counts = workspace.scratch.take<u64>(kmers.size() / kmer_limbs(k));
  table.lookup(kmers, counts.data(), workspace);
  if (!bounds.hold_all()) {
    for (u64& count : counts.span()) count = bounds.hold(count) ? count : 0;
  }
  write_lines(output, {k, kmers, counts.span()}, workspace.environment);
}

void query_file(const Table& table, CountBounds bounds, const std::string& path, Output& output,
                Workspace& workspace) {
  const unsigned k = table.kind().k;
  require_k(table.kind());
  const Environment& environment = workspace.environment;
  sequences::Source source(path, environment.pool.size(), environment);
  sequences::Reader reader(source.name(), {k}, environment.pool);
  const auto block = workspace.scratch.take<char>(lookup_batch_size(k, environment));
  for (u64 size = block.size(); size == block.size();) {
    size = source.read(block.span(), environment.pool);
    std::vector<std::string_view> slices;
    std::vector<kmers::KmerParts::Part> parts;
    u64 places = 0;
    for (const std::string_view text : reader.read({block.data(), size})) {
      for (u64 begin = 0; begin + k <= text.size(); begin += places_per_task) {
        slices.push_back(text.substr(begin, places_per_task + k - 1));
        parts.push_back({.begin = places});
        places += slices.back().size() - (k - 1);
      }
    }
    const kmers::KmerParts batch(k, places, workspace.scratch);
    environment.pool.for_each(slices.size(), [&](u64 i, unsigned /*thread*/) {
      parts[i].size =
          extract_kmers(slices[i], k, table.kind().canonical, batch.kmers(parts[i].begin));
    });
    batch.join(parts, environment.pool, [&](const KmerBatch& joined) {
      query_kmers(table, bounds, joined.kmers, output, workspace);
    });
  }
  if (const char* doubt = reader.finish().doubt()) environment.on_warning(source.name() + doubt);
}

FilterSummary filter_records(const Table& table, const FilterOptions& options,
                             std::span<const std::string> paths, std::span<Output* const> outputs,
                             Workspace& workspace) {
  const Environment& environment = workspace.environment;
  const u64 block_size = std::clamp<u64>(environment.memory / 32, 64 << 10, 16 << 20);
  std::deque<Records> files;
  std::vector<const Records*> mates;
  for (const std::string& path : paths) {
    mates.push_back(&files.emplace_back(path, block_size, environment.pool.size(), environment));
  }
  HitCounter counter(table, options.bounds, options.min_hits, workspace);
  FilterSummary summary;
  for (u64 size = 0;; summary.records += size) {
    for (Records& file : files) file.advance(size);
    const auto [fewer, more] = std::ranges::minmax(mates, {}, &Records::size);
    size = fewer->size();
    if (more->size() == 0) return summary;
    if (size == 0) {
      fail_malformed(fewer->name(), "it ends after " + std::to_string(summary.records) +
                                        " records, and its mates in " + more->name() + " go on");
    }
    std::vector<u64> hits(size);
    for (const Records& file : files) counter.count(file, hits);
    std::vector<u64> kept;
    for (u64 i = 0; i < size; ++i) {
      if ((hits[i] >= options.min_hits) != options.invert) kept.push_back(i);
    }
    const u64 together = mates.size() / outputs.size();
    for (u64 i = 0; i < outputs.size(); ++i) {
      write_records({&mates[i], together}, kept, *outputs[i]);
    }
    summary.kept += kept.size();
  }
}

}  // namespace lexrow::io::kmer_tables
