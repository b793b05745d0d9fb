#include <utility>

#include "io/kmers/call.hpp"
#include "kmers/hits.hpp"
#include "kmers/import.hpp"
#include "kmers/set_operations.hpp"

namespace lexrow::io {
namespace {

KmerSummary save_stream(Context& context, const KmerStream& stream, const std::string& path) {
  OutputFile output(context, path, {.content = Content::kmer_table});
  KmerSummary summary = stream.write(context, output);
  output.commit();
  return summary;
}

}  // namespace

const kmers::TablePointer& stored(const KmerTable& table) {
  require(KmerTableAccess::unwrap(table) != nullptr, "the table has been moved from");
  return KmerTableAccess::unwrap(table);
}

std::vector<kmers::TablePointer> stored(const std::vector<KmerTable>& tables) {
  std::vector<kmers::TablePointer> all;
  all.reserve(tables.size());
  for (const KmerTable& table : tables) all.push_back(stored(table));
  return all;
}

KmerTable::KmerTable(kmers::TablePointer table) : table_(std::move(table)) {}

KmerTable KmerTable::collect(Context& context, unsigned k, bool canonical,
                             const kmers::Producer& produce, bool compressed_homopolymers) {
  require(k >= 1 && k <= largest_k, "k must be from 1 to 255");
  require(produce != nullptr, "`produce` is empty");
  return with_call(context, [&](KmerCall& call) {
    return KmerTable(
        collect_table({"a table", k, kmers::strands_of(canonical), compressed_homopolymers},
                      call.workspace, produce));
  });
}

KmerTable KmerTable::combine(Context& context, const std::vector<KmerTable>& tables,
                             SetOperation operation, CountRule counts) {
  return KmerStream(tables, operation, counts).keep(context);
}

unsigned KmerTable::k() const { return stored(*this)->kind().k; }
bool KmerTable::knows_strands() const { return !stored(*this)->kind().is_open(); }
bool KmerTable::canonical() const {
  return allocating([&] { return stored(*this)->kind().canonical(); });
}
bool KmerTable::knows_compression() const { return stored(*this)->kind().compressed.has_value(); }
bool KmerTable::compressed_homopolymers() const {
  return allocating([&] { return stored(*this)->kind().compresses(); });
}
std::uint64_t KmerTable::size() const { return stored(*this)->size(); }

KmerSummary KmerTable::read(Context& context, const KmerCounter::Sink& sink) const {
  return KmerStream(*this).read(context, sink);
}

void KmerTable::read(Context& context, std::uint64_t first, std::uint64_t count,
                     const KmerCounter::Sink& sink) const {
  require(sink != nullptr, "`sink` is empty");
  with_call(context,
            [&](KmerCall& call) { stored(*this)->read(first, count, call.workspace, sink); });
}

std::vector<std::uint64_t> KmerTable::lookup(Context& context,
                                             std::span<const std::string_view> kmers) const {
  return with_call(context, [&](KmerCall& call) {
    return look_up_letters(*stored(*this), kmers, call.workspace);
  });
}

std::vector<std::uint64_t> KmerTable::counts_along(Context& context,
                                                   std::string_view sequence) const {
  return with_call(context, [&](KmerCall& call) {
    return kmers::counts_along(*stored(*this), sequence, call.workspace);
  });
}

void KmerTable::save(Context& context, const std::string& path) const {
  save_stream(context, KmerStream(*this), path);
}

KmerSummary save_kmers(Context& context, KmerCounter& counter, const std::string& path) {
  return save_stream(context, KmerStream(counter), path);
}

std::vector<KmerOverlap> compare_kmers(Context& context, const std::vector<KmerTable>& tables,
                                       CountBounds bounds) {
  return with_call(context, [&](KmerCall& call) {
    call.environment.observer.on_phase("merge");
    const std::vector<u64> shared = count_shared(stored(tables), bounds, call.workspace);
    const auto of = [&](u64 a, u64 b) { return shared[a * tables.size() + b]; };
    std::vector<KmerOverlap> overlaps;
    for (u64 a = 0; a < tables.size(); ++a) {
      for (u64 b = a + 1; b < tables.size(); ++b) {
        overlaps.push_back({a, b, of(a, b), of(a, a) - of(a, b), of(b, b) - of(a, b)});
      }
    }
    return overlaps;
  });
}

}  // namespace lexrow::io
