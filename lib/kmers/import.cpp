#include "kmers/import.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include <lexrow/words.hpp>

#include "base/failure.hpp"

namespace lexrow::kmers {
namespace {

constexpr u64 kmers_per_task = 1 << 15;
constexpr u64 smallest_sorted_run = 1 << 14;
constexpr u64 largest_sorted_run = 1 << 26;

/// So many k-mers of a forward table are all canonical once in a million times.
constexpr u64 enough_witnesses = 20;

/// What holds for all the k-mers so far.
struct Survey {
  void add(const KmerBatch& batch, base::ThreadPool& pool) {
    if (batch.counts.empty()) return;
    const u64 limbs = kmer_limbs(batch.k);
    pool.for_ranges(batch.counts.size(), kmers_per_task, [&](u64 i, u64 end, unsigned /*thread*/) {
      for (; i < end; ++i) {
        const u64* const kmer = &batch.kmers[i * limbs];
        const u64* const before = i > 0 ? kmer - limbs : size > 0 ? last.data() : nullptr;
        if (rising && before != nullptr && !kmer_less(before, kmer, limbs)) rising = false;
        if (by_acgt && !is_canonical(kmer, batch.k)) by_acgt = false;
        if (by_actg && !is_canonical(kmer, batch.k, BaseOrder::actg)) by_actg = false;
        if (compressed && has_homopolymer(kmer, batch.k)) compressed = false;
        if (witnesses < enough_witnesses && std::any_of(kmer, kmer + limbs, has_g_or_t))
          ++witnesses;
      }
    });
    std::ranges::copy(batch.kmers.last(limbs), last.begin());
    size += batch.counts.size();
  }

  /// A k-mer of A and C alone is canonical whatever the table is.
  static bool has_g_or_t(u64 limb) { return (limb & 0xAAAAAAAAAAAAAAAA) != 0; }

  u64 size = 0;
  Limbs last{};
  std::atomic<bool> rising = true;
  std::atomic<bool> by_acgt = true;  ///< Whether they are canonical by that order.
  std::atomic<bool> by_actg = true;
  std::atomic<u64> witnesses = 0;
  std::atomic<bool> compressed = true;
};

/// Sorts a batch, adds up the counts of equal k-mers, and adds the result to the draft.
void add_sorted(const KmerBatch& batch, TableDraft& draft, TableWorkspace& workspace) {
  const RecordLayout layout{batch.k};
  const u64 limbs = kmer_limbs(batch.k);
  const u64 size = batch.counts.size();
  const auto keys = workspace.scratch.take<char>(batch.kmers.size_bytes());
  const auto order = workspace.scratch.take<u32>(size);
  for (u64 i = 0; i < size * limbs; i += limbs) layout.encode_key(&batch.kmers[i], &keys[8 * i]);
  argsort(workspace.context, Words{keys.data(), size, layout.key_bytes(), limbs * sizeof(u64)},
          order.data());
  std::vector<u64> kmers;
  std::vector<u64> counts;
  for (const u64 i : order.span()) {
    const std::span<const u64> kmer = batch.kmers.subspan(i * limbs, limbs);
    if (counts.empty() || !std::equal(kmer.begin(), kmer.end(), kmers.end() - limbs)) {
      kmers.insert(kmers.end(), kmer.begin(), kmer.end());
      counts.push_back(0);
    }
    counts.back() = add_counts(counts.back(), batch.counts[i]);
  }
  draft.add({batch.k, kmers, counts});
}

/// Keeps batches as they come while they are sorted, and sorts the others in runs.
class TableSorter {
 public:
  TableSorter(unsigned k, TableWorkspace& workspace)
      : k_(k),
        workspace_(workspace),
        // A k-mer is held as it came, as a key and sorted, and the sort needs room too.
        run_size_(std::clamp(workspace.memory / (48 * kmer_limbs(k) + 80), smallest_sorted_run,
                             largest_sorted_run)),
        draft_(k, workspace) {}

  void add(const KmerBatch& batch) {
    survey.add(batch, workspace_.pool);
    if (survey.rising) return draft_.add(batch);
    kmers_.insert(kmers_.end(), batch.kmers.begin(), batch.kmers.end());
    counts_.insert(counts_.end(), batch.counts.begin(), batch.counts.end());
    if (counts_.size() >= run_size_) spill();
  }

  /// The counts of a k-mer that came twice add up.
  TablePointer finish(const TableKind& kind) {
    if (survey.rising) return draft_.finish(kind);
    spill();
    runs_.push_back(draft_.end_run());
    return keep(kind, workspace_,
                [&](const auto& sink) { merge_runs(runs_, workspace_.merging(), sink); });
  }

  Survey survey;

 private:
  void spill() {
    if (counts_.empty()) return;
    runs_.push_back(draft_.end_run());
    add_sorted({k_, kmers_, counts_}, draft_, workspace_);
    kmers_.clear();
    counts_.clear();
  }

  unsigned k_;
  TableWorkspace& workspace_;
  u64 run_size_;
  TableDraft draft_;
  std::vector<KmerRun> runs_;  // Those of the draft that have ended.
  std::vector<u64> kmers_;
  std::vector<u64> counts_;
};

Strands find_strands(const Survey& survey, const ImportRules& rules, const TableKind& kind) {
  if (rules.canonical == false) return Strands::forward;
  if (!survey.by_acgt && !survey.by_actg) {
    if (rules.any_strand && !rules.canonical) kind.ask_for_strands();
    return strands_of(rules.any_strand);
  }
  if (rules.canonical || survey.witnesses >= enough_witnesses) return Strands::canonical;
  return survey.by_acgt ? Strands::open : Strands::open_actg;
}

std::optional<bool> find_compression(const Survey& survey, const ImportRules& rules, unsigned k) {
  // A few short k-mers often lack a homopolymer, and would be asked about to no purpose.
  constexpr u64 fewest_telling_bases = 16;
  if (!survey.compressed) return false;
  if (rules.compressed) return rules.compressed;
  if (k > 1 && survey.size >= witnesses_of_compression) return true;
  return k > 1 && survey.size + k > fewest_telling_bases ? std::nullopt : std::optional(false);
}

/// The same table, with each k-mer by the strand that sorts first.
TablePointer fold_strands(const StoredTable& table, TableWorkspace& workspace) {
  const unsigned k = table.kind().k;
  TableSorter sorter(k, workspace);
  std::vector<u64> kmers;
  table.read(workspace, [&](const KmerBatch& batch) {
    kmers.assign(batch.kmers.begin(), batch.kmers.end());
    for (u64 i = 0; i < kmers.size(); i += kmer_limbs(k)) {
      if (!is_canonical(&kmers[i], k)) reverse_complement({&kmers[i], kmer_limbs(k)}, k);
    }
    sorter.add({k, kmers, batch.counts});
  });
  return sorter.finish(table.kind());
}

}  // namespace

TablePointer import_table(TableKind kind, const ImportRules& rules, TableWorkspace& workspace,
                          const Producer& produce) {
  TableSorter sorter(kind.k, workspace);
  produce([&](const KmerBatch& batch) { sorter.add(batch); });
  kind.strands = find_strands(sorter.survey, rules, kind);
  kind.compressed = find_compression(sorter.survey, rules, kind.k);
  TablePointer table = sorter.finish(kind);
  if (!rules.repeats_add_up && table->size() < sorter.survey.size) {
    fail_malformed(kind.name, "some k-mers repeat, so it is not one table");
  }
  return kind.folds() && !sorter.survey.by_acgt ? fold_strands(*table, workspace) : table;
}

TablePointer collect_table(const TableKind& kind, TableWorkspace& workspace,
                           const Producer& produce) {
  const u64 limbs = kmer_limbs(kind.k);
  const u64 unused_bits = (u64{1} << (64 * limbs - 2 * kind.k)) - 1;
  Survey survey;
  return keep(kind, workspace, [&](const KmerCounter::Sink& sink) {
    produce([&](const KmerBatch& batch) {
      require(batch.k == kind.k && batch.kmers.size() == batch.counts.size() * limbs,
              "a batch has another k, or not one k-mer for each count");
      for (u64 i = 0; i < batch.counts.size(); ++i) {
        if (batch.counts[i] > 0 && (batch.kmers[(i + 1) * limbs - 1] & unused_bits) == 0) continue;
        fail_malformed(kind.name, "a k-mer has a count of 0, or bits set after its bases");
      }
      survey.add(batch, workspace.pool);
      if (!survey.rising) fail_malformed(kind.name, std::string("a k-mer ") + out_of_order);
      require(survey.by_acgt || !kind.folds(), "the table is canonical, but some k-mers are not");
      require(survey.compressed || !kind.compresses(),
              "homopolymers are compressed, but some k-mers have one");
      sink(batch);
    });
  });
}

}  // namespace lexrow::kmers
