#include "kmers/hits.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "base/failure.hpp"
#include "kmers/counted_text.hpp"
#include "kmers/set_operations.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 kmers_per_task = 1 << 13;

/// A part of a sequence that holds only bases, and so has a k-mer at every place.
struct Piece {
  u64 sequence;
  u64 place;  ///< Of its first k-mer in the sequence.
  u64 size;   ///< In k-mers.
  u64 first;  ///< Their place in the batch.
};

/// Calls `task(piece)` on all threads. The pieces are those of one batch.
template <class Task>
void for_pieces(std::span<const Piece> pieces, base::ThreadPool& pool, const Task& task) {
  const u64 kmers = pieces.back().first + pieces.back().size;
  pool.for_ranges(pieces.size(), divide_up(pieces.size() * kmers_per_task, kmers),
                  [&](u64 i, u64 end, unsigned) {
                    for (; i < end; ++i) task(i);
                  });
}

/// Calls `visit(pieces, kmers)` for batches that take the sequences in order.
template <class Visit>
void for_batches(std::span<const std::string_view> sequences, const TableKind& kind, u64 table_size,
                 TableWorkspace& workspace, const Visit& visit) {
  const unsigned k = kind.k;
  // Small batches stay in the cache, and large ones share the reads of a large table.
  const u64 most = std::min(workspace.batch_size(k), std::max<u64>(table_size / 32, 1 << 17));
  std::vector<Piece> pieces;
  u64 size = 0;
  const auto flush = [&] {
    const auto kmers = workspace.scratch.take<u64>(std::exchange(size, 0) * kmer_limbs(k));
    for_pieces(pieces, workspace.pool, [&](u64 i) {
      const Piece& piece = pieces[i];
      extract_kmers(sequences[piece.sequence].substr(piece.place, piece.size + k - 1), k,
                    kind.folds(), &kmers[piece.first * kmer_limbs(k)]);
    });
    visit(std::span<const Piece>(pieces), kmers.span());
    pieces.clear();
  };
  for (u64 i = 0; i < sequences.size(); ++i) {
    for (u64 place = 0; place + k <= sequences[i].size();) {
      const u64 bases = leading_bases(sequences[i].substr(place, kmers_per_task + k - 1));
      if (bases >= k) size += pieces.emplace_back(Piece{i, place, bases - (k - 1), size}).size;
      place += bases == kmers_per_task + k - 1 ? kmers_per_task : bases + 1;
      if (size >= most) flush();
    }
  }
  if (size > 0) flush();
}

/// Pairs of a count and how many k-mers have it. A count may have several.
using Tally = std::vector<std::pair<u64, u64>>;

Tally tally_of(std::span<const u64> counts) {
  Tally tally;
  std::array<u32, 256> common{};
  for (const u64 count : counts) {
    if (count < common.size()) {
      ++common[count];
    } else {
      tally.emplace_back(count, 1);
    }
  }
  for (u64 count = 0; count < common.size(); ++count) {
    if (common[count] > 0) tally.emplace_back(count, common[count]);
  }
  return tally;
}

double median_of(Tally tally, u64 kmers) {
  std::ranges::sort(tally);
  const auto count_at = [&](u64 rank) {
    auto next = tally.begin();
    for (; rank >= next->second; ++next) rank -= next->second;
    return static_cast<double>(next->first);
  };
  return kmers == 0 ? std::numeric_limits<double>::quiet_NaN()
                    : (count_at((kmers - 1) / 2) + count_at(kmers / 2)) / 2;
}

void extend(std::vector<KmerHits::Stretch>& stretches, const KmerHits::Stretch& next) {
  if (stretches.empty() || stretches.back().sequence != next.sequence ||
      stretches.back().end < next.begin) {
    stretches.push_back(next);
  }
  stretches.back().end = next.end;
}

/// What one table holds of one piece.
struct Finding {
  u64 hits = 0;
  Tally tally;
  std::vector<KmerHits::Stretch> missing;
};

Finding examine(const Piece& piece, std::span<u64> counts, unsigned k,
                const KmerHitOptions& options) {
  Finding finding;
  for (u64& count : counts) {
    count = options.bounds.hold(count) ? count : 0;
    finding.hits += count > 0;
  }
  if (options.medians) finding.tally = tally_of(counts);
  for (u64 i = 0; options.missing && i < counts.size(); ++i) {
    if (counts[i] == 0)
      extend(finding.missing, {piece.sequence, piece.place + i, piece.place + i + k});
  }
  return finding;
}

}  // namespace

std::vector<u64> look_up_letters(const StoredTable& table, std::span<const std::string_view> kmers,
                                 TableWorkspace& workspace) {
  const TableKind& kind = table.kind();
  std::vector<u64> counts(kmers.size());
  if (kind.k == 0) return counts;
  const u64 limbs = kmer_limbs(kind.k);
  std::vector<u64> packed(kmers.size() * limbs);
  std::vector<u64> places;
  for (u64 i = 0; i < kmers.size(); ++i) {
    if (kmers[i].size() != kind.k)
      reject(quote(kmers[i]) + " does not have " + std::to_string(kind.k) + " letters");
    if (extract_kmers(kmers[i], kind.k, kind.folds(), &packed[places.size() * limbs]) > 0)
      places.push_back(i);
  }
  std::vector<u64> found(places.size());
  table.lookup(std::span(packed).first(places.size() * limbs), found.data(), workspace);
  for (u64 i = 0; i < places.size(); ++i) counts[places[i]] = found[i];
  return counts;
}

std::vector<u64> counts_along(const StoredTable& table, std::string_view sequence,
                              TableWorkspace& workspace) {
  const TableKind& kind = table.kind();
  kind.require_k();
  const CountedText text({&sequence, 1}, kind.compresses(), workspace.pool);
  std::vector<u64> counts(std::max<u64>(text.sequences()[0].size() + 1, kind.k) - kind.k);
  for_batches(text.sequences(), kind, table.size(), workspace,
              [&](std::span<const Piece> pieces, std::span<const u64> kmers) {
                // The counts arrive without gaps, and move apart from the last to the first.
                u64* const found = &counts[pieces.front().place];
                table.lookup(kmers, found, workspace);
                for (u64 i = pieces.size() - 1; i > 0; --i) {
                  u64* const from = found + pieces[i].first;
                  u64* const to = &counts[pieces[i].place];
                  std::memmove(to, from, pieces[i].size * sizeof(u64));
                  std::fill(from, std::min(to, from + pieces[i].size), 0);
                }
              });
  return counts;
}

KmerHits count_hits(std::span<const TablePointer> tables,
                    std::span<const std::string_view> sequences, const KmerHitOptions& options,
                    TableWorkspace& workspace) {
  const TableKind kind = common_kind(tables);
  kind.require_k();
  if (options.missing && kind.compresses()) {
    reject(kind.describe() +
           ", so the places of missing k-mers would not be those of the sequences");
  }
  const CountedText text(sequences, kind.compresses(), workspace.pool);
  KmerHits result{.kmers = std::vector<u64>(sequences.size())};
  result.hits.assign(tables.size(), result.kmers);
  std::vector tallies(options.medians ? tables.size() : 0,
                      std::vector<Tally>(options.medians ? sequences.size() : 0));

  const u64 largest = std::ranges::max(tables, {}, &StoredTable::size)->size();
  for_batches(text.sequences(), kind, largest, workspace,
              [&](std::span<const Piece> pieces, std::span<const u64> kmers) {
                for (const Piece& piece : pieces) result.kmers[piece.sequence] += piece.size;
                const auto counts = workspace.scratch.take<u64>(kmers.size() / kmer_limbs(kind.k));
                std::vector<Finding> findings(pieces.size());
                for (u64 table = 0; table < tables.size(); ++table) {
                  tables[table]->lookup(kmers, counts.data(), workspace, kind);
                  const KmerHitOptions wanted{options.bounds, options.medians,
                                              options.missing && table == 0};
                  for_pieces(pieces, workspace.pool, [&](u64 i) {
                    findings[i] =
                        examine(pieces[i], counts.span().subspan(pieces[i].first, pieces[i].size),
                                kind.k, wanted);
                  });
                  for (u64 i = 0; i < pieces.size(); ++i) {
                    result.hits[table][pieces[i].sequence] += findings[i].hits;
                    for (const auto& pair : findings[i].tally)
                      tallies[table][pieces[i].sequence].push_back(pair);
                    for (const KmerHits::Stretch& stretch : findings[i].missing)
                      extend(result.missing, stretch);
                  }
                }
              });

  for (std::vector<Tally>& own : tallies) {
    std::vector<double>& medians = result.medians.emplace_back(sequences.size());
    workspace.pool.for_ranges(own.size(), own.size() / 256 + 1, [&](u64 i, u64 end, unsigned) {
      for (; i < end; ++i) medians[i] = median_of(std::move(own[i]), result.kmers[i]);
    });
  }
  return result;
}

}  // namespace lexrow::kmers
