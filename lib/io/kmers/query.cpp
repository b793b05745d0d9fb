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
  sequences::Reader reader(source.name(),
                           {.k = k, .compress_homopolymers = table.kind().compresses()},
                           environment.pool);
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

void query_kmers(Context& context, const KmerTable& table, std::span<const std::string_view> kmers,
                 OutputFile& output, CountBounds bounds) {
  allocating([&] {
    const kmers::TableKind& kind = stored(table)->kind();
    kind.require_k();
    const std::vector<u64> counts = table.lookup(context, kmers);
    for (u64 i = 0; i < kmers.size(); ++i) {
      std::string letters(kmers[i]);
      if (kmers::Limbs kmer; kmers::extract_kmers(letters, kind.k, kind.folds(), kmer.data()) > 0) {
        decode_kmer({kind.k, kmer, {&counts[i], 1}}, 0, letters.data());
      }
      output.write(letters + '\t' + std::to_string(bounds.hold(counts[i]) ? counts[i] : 0) + '\n');
    }
  });
}

void query_sequences(Context& context, const KmerTable& table, const std::string& path,
                     OutputFile& output, CountBounds bounds) {
  with_call(context, [&](KmerCall& call) {
    stored(table)->kind().require_k();
    call.environment.observer.on_phase("query");
    Output::borrow(output,
                   [&](Output& target) { query_file(*stored(table), bounds, path, target, call); });
  });
}

}  // namespace lexrow::io
