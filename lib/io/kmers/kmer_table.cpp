// The public calls.
#include <algorithm>
#include <utility>

#include <lexrow/io/kmer_table.hpp>

#include "base/failure.hpp"
#include "io/kmers/screening.hpp"
#include "kmers/accumulator.hpp"

namespace lexrow::io {
namespace {

using kmer_tables::Table;
using kmer_tables::Workspace;

template <class Call>
auto with_workspace(Context& context, const Call& call) {
  return allocating([&] {
    const Environment environment = environment_of(context);
    Workspace workspace{context, environment};
    return call(workspace);
  });
}

void save_table(Workspace& workspace, const std::string& path, unsigned k, bool canonical,
                const kmer_tables::Producer& produce) {
  Output output(path, workspace.environment, {.content = Content::kmer_table});
  write_table(output, kmer_tables::format_of_path(path), k, canonical, workspace.environment,
              produce);
  output.commit();
}

const Table& checked(const kmer_tables::TablePointer& table) {
  require(table != nullptr, "the table has been moved from");
  return *table;
}

}  // namespace

KmerTable::KmerTable(kmer_tables::TablePointer table) : table_(std::move(table)) {}

KmerTable KmerTable::open(Context& context, const std::string& path,
                          const KmerFileOptions& options) {
  return with_workspace(context, [&](Workspace& workspace) {
    return KmerTable(Table::open(path, options.canonical, workspace));
  });
}

KmerTable KmerTable::collect(Context& context, unsigned k, bool canonical,
                             const kmer_tables::Producer& produce) {
  require(k >= 1 && k <= kmers::largest_k, "k must be from 1 to 255");
  require(produce != nullptr, "`produce` is empty");
  return with_workspace(context, [&](Workspace& workspace) {
    KmerTable table(Table::collect({"a table", k, canonical}, /*verify=*/true, workspace, produce));
    require(table.canonical() == canonical, "the table is canonical, but some k-mers are not");
    return table;
  });
}

KmerTable KmerTable::combine(Context& context, const std::vector<KmerTable>& tables,
                             SetOperation operation, CountRule counts) {
  return with_workspace(context, [&](Workspace& workspace) {
    std::vector<kmer_tables::TablePointer> all;
    for (const KmerTable& table : tables) checked(all.emplace_back(table.table_));
    Table::Kind kind = kmer_tables::common_kind(all);
    kind.name = "a combined table";
    return KmerTable(Table::collect(kind, /*verify=*/false, workspace, [&](const auto& sink) {
      kmer_tables::combine(all, operation, counts, workspace, sink);
    }));
  });
}

unsigned KmerTable::k() const { return checked(table_).kind().k; }
bool KmerTable::canonical() const { return checked(table_).kind().canonical; }
std::uint64_t KmerTable::size() const { return checked(table_).size(); }

KmerSummary KmerTable::read(Context& context, const KmerCounter::Sink& sink) const {
  require(sink != nullptr, "`sink` is empty");
  return with_workspace(context, [&](Workspace& workspace) {
    const auto produce = [&](const KmerCounter::Sink& to) { table_->read(workspace, to); };
    return kmer_tables::summarize(k(), {}, workspace, produce, sink);
  });
}

void KmerTable::read(Context& context, std::uint64_t first, std::uint64_t count,
                     const KmerCounter::Sink& sink) const {
  require(sink != nullptr, "`sink` is empty");
  if (first >= size()) return;
  with_workspace(context, [&](Workspace& workspace) {
    // One more is read in front, so that parts that follow one another have all their order
    // checked.
    kmers::KmerRun run = table_->in_one_run(workspace).runs().front();
    u64 extra = first > 0;
    run.offset += (first - extra) * run.layout.size();
    run.size = extra + std::min(count, run.size - first);
    kmers::merge_runs({&run, 1}, workspace.merging(), [&](const KmerBatch& batch) {
      const u64 skipped = std::exchange(extra, 0);
      if (batch.counts.size() == skipped) return;
      sink({batch.k, batch.kmers.subspan(skipped * kmer_limbs(batch.k)),
            batch.counts.subspan(skipped)});
    });
  });
}

std::vector<std::uint64_t> KmerTable::lookup(Context& context,
                                             std::span<const std::string_view> kmers) const {
  return with_workspace(context, [&](Workspace& workspace) {
    std::vector<u64> counts(kmers.size());
    if (k() > 0) {
      table_->lookup(kmer_tables::pack_queries(table_->kind(), kmers), counts.data(), workspace);
    }
    return counts;
  });
}

void KmerTable::save(Context& context, const std::string& path) const {
  with_workspace(context, [&](Workspace& workspace) {
    save_table(workspace, path, k(), canonical(),
               [&](const auto& sink) { table_->read(workspace, sink); });
  });
}

KmerSummary save_kmers(Context& context, KmerCounter& counter, const std::string& path) {
  KmerSummary summary;
  with_workspace(context, [&](Workspace& workspace) {
    save_table(workspace, path, counter.options().k, counter.options().canonical,
               [&](const auto& sink) { summary = counter.finish(sink); });
  });
  return summary;
}

}  // namespace lexrow::io
