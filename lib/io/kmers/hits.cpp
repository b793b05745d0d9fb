#include "kmers/hits.hpp"

#include <lexrow/io/screening.hpp>

#include "io/kmers/call.hpp"
#include "kmers/assess.hpp"

namespace lexrow::io {

KmerHits count_hits(Context& context, const std::vector<KmerTable>& tables,
                    std::span<const std::string_view> sequences, const KmerHitOptions& options) {
  return with_call(context, [&](KmerCall& call) {
    call.environment.observer.on_phase("look up");
    return count_hits(stored(tables), sequences, options, call.workspace);
  });
}

Assessment assess_assembly(Context& context, const KmerTable& reads, const std::string& path,
                           const AssessOptions& options) {
  return with_call(context, [&](KmerCall& call) {
    const kmers::TableKind& kind = stored(reads)->kind();
    kind.require_k();
    KmerCounter counter(
        context,
        {.k = kind.k, .canonical = kind.canonical(), .compress_homopolymers = kind.compresses()});
    if (options.on_contigs) {
      SequenceReader reader(context, path);
      for (auto contigs = reader.read(); !contigs.empty(); contigs = reader.read()) {
        for (const SequenceRecord& contig : contigs) counter.add(contig.sequence);
        options.on_contigs(contigs);
      }
    } else {
      add_sequences(context, counter, {path});
    }
    const KmerTable assembly = KmerStream(counter).keep(context);
    call.environment.observer.on_phase("merge");
    Assessment result =
        assess(stored(reads), stored(assembly), options.reliable_from, call.workspace);
    if (result.reliable_from == 0) {
      result.reliable_from = 1;
      call.environment.on_warning(
          "the spectrum of " + kind.name +
          " has no valley after its errors, so every k-mer counts as reliable");
    }
    return result;
  });
}

}  // namespace lexrow::io
