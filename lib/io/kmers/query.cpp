#include <lexrow/io/screening.hpp>

#include "io/kmers/call.hpp"
#include "io/kmers/text_table.hpp"
#include "io/sequences/reader.hpp"
#include "io/sequences/source.hpp"
#include "kmers/parts.hpp"

namespace lexrow::io {
namespace {

using kmers::StoredTable;

constexpr u64 places_per_task = 1 << 14;

void require_k(const kmers::TableKind& kind) {
  if (kind.k == 0) reject(kind.name + " is empty, and so does not say its k");
}

void write_counts(const StoredTable& table, CountBounds bounds, std::span<const u64> kmers,
                  Output& output, kmers::TableWorkspace& workspace) {
  const unsigned k = table.kind().k;
  const auto counts = workspace.scratch.take<u64>(kmers.size() / kmer_limbs(k));
  table.lookup(kmers, counts.data(), workspace);
  if (!bounds.hold_all()) {
    for (u64& count : counts.span()) count = bounds.hold(count) ? count : 0;
  }
  write_lines(output, {k, kmers, counts.span()}, workspace);
}

void query_file(const StoredTable& table, CountBounds bounds, const std::string& path,
                Output& output, KmerCall& call) {
  const unsigned k = table.kind().k;
  const Environment& environment = call.environment;
  kmers::TableWorkspace& workspace = call.workspace;
  sequences::Source source(path, environment.pool.size(), environment);
  sequences::Reader reader(source.name(), {k}, environment.pool);
  const auto block = workspace.scratch.take<char>(workspace.batch_size(k));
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
          kmers::extract_kmers(slices[i], k, table.kind().folds(), batch.kmers(parts[i].begin));
    });
    batch.join(parts, environment.pool, [&](const KmerBatch& joined) {
      write_counts(table, bounds, joined.kmers, output, workspace);
    });
  }
  if (const char* doubt = reader.finish().doubt()) environment.on_warning(source.name() + doubt);
}

}  // namespace

std::vector<u64> pack_queries(const kmers::TableKind& kind,
                              std::span<const std::string_view> kmers) {
  const u64 limbs = kmer_limbs(kind.k);
  std::vector<u64> packed(kmers.size() * limbs);
  for (u64 i = 0; i < kmers.size(); ++i) {
    if (kmers[i].size() != kind.k ||
        kmers::extract_kmers(kmers[i], kind.k, kind.folds(), &packed[i * limbs]) == 0) {
      reject(quote(kmers[i]) + " is not " + std::to_string(kind.k) +
             " of the letters A, C, G and T");
    }
  }
  return packed;
}

void query_kmers(Context& context, const KmerTable& table, std::span<const std::string_view> kmers,
                 OutputFile& output, CountBounds bounds) {
  with_call(context, [&](KmerCall& call) {
    require_k(stored(table)->kind());
    const std::vector<u64> packed = pack_queries(stored(table)->kind(), kmers);
    call.environment.observer.on_phase("query");
    Output::borrow(output, [&](Output& target) {
      write_counts(*stored(table), bounds, packed, target, call.workspace);
    });
  });
}

void query_sequences(Context& context, const KmerTable& table, const std::string& path,
                     OutputFile& output, CountBounds bounds) {
  with_call(context, [&](KmerCall& call) {
    require_k(stored(table)->kind());
    call.environment.observer.on_phase("query");
    Output::borrow(output,
                   [&](Output& target) { query_file(*stored(table), bounds, path, target, call); });
  });
}

}  // namespace lexrow::io
