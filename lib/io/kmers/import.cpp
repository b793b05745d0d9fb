// Makes a `Table` of a file or of batches.
#include <algorithm>
#include <atomic>

#include <lexrow/words.hpp>

#include "base/failure.hpp"
#include "io/input.hpp"
#include "io/kmers/kff.hpp"
#include "io/kmers/letters.hpp"
#include "io/kmers/table.hpp"
#include "io/kmers/text_table.hpp"

namespace lexrow::io::kmer_tables {
namespace {

constexpr u64 kmers_per_task = 1 << 15;
constexpr u64 smallest_sorted_run = 1 << 14;
constexpr u64 largest_sorted_run = 1 << 26;
constexpr u64 copy_size = 4 << 20;

/// Checks batches that come from outside, and finds whether all their k-mers are canonical.
class BatchCheck {
 public:
  BatchCheck(const Table::Kind& kind, base::ThreadPool& pool) : kind_(kind), pool_(pool) {}

  void check(const KmerBatch& batch) {
    const u64 limbs = kmer_limbs(kind_.k);
    if (batch.k != kind_.k || batch.kmers.size() != batch.counts.size() * limbs) {
      reject("a batch has another k, or not one k-mer for each count");
    }
    if (batch.counts.empty()) return;
    const u64 unused_bits = (u64{1} << (64 * limbs - 2 * kind_.k)) - 1;
    pool_.for_ranges(batch.counts.size(), kmers_per_task, [&](u64 i, u64 end, unsigned /*thread*/) {
      for (; i < end; ++i) {
        const u64* const kmer = &batch.kmers[i * limbs];
        if (batch.counts[i] == 0) fail(batch, i, "has a count of 0");
        if ((kmer[limbs - 1] & unused_bits) != 0) fail(batch, i, "has bits set after its bases");
        if ((i > 0 || !last_.empty()) &&
            !kmers::kmer_less(i > 0 ? kmer - limbs : last_.data(), kmer, limbs)) {
          fail(batch, i, "does not sort after the one before it: the table is not sorted");
        }
        if (canonical_ && !is_canonical(kmer, kind_.k)) canonical_ = false;
      }
    });
    last_.assign(batch.kmers.end() - limbs, batch.kmers.end());
  }

  [[nodiscard]] bool canonical() const { return canonical_; }

 private:
  [[noreturn]] void fail(const KmerBatch& batch, u64 i, const char* problem) const {
    std::string letters(batch.k, ' ');
    decode_kmer(batch, i, letters.data());
    fail_malformed(kind_.name, "the k-mer " + letters + ' ' + problem);
  }

  const Table::Kind& kind_;
  base::ThreadPool& pool_;
  std::vector<u64> last_;
  std::atomic<bool> canonical_ = kind_.canonical;
};

/// Sorts a batch, adds up the counts of equal k-mers, and makes that a run.
void spill_sorted(const KmerBatch& batch, kmers::KmerSpill& spill, Workspace& workspace) {
  const kmers::RecordLayout layout{batch.k};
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
    counts.back() = kmers::add_counts(counts.back(), batch.counts[i]);
  }
  spill.start_run();
  spill.append({batch.k, kmers, counts});
}

bool starts_like_kff(Input& input) { return input.peek(kff_mark.size()) == kff_mark; }

/// The input's own file if that is all of a plain one, and otherwise a temporary copy.
base::File file_of(Input& input, const Environment& environment) {
  if (input.remaining() && input.remaining() == input.file().size()) {
    return base::File::duplicate(input.file().descriptor(), input.name());
  }
  const base::File copy = base::File::temporary(environment.temporary_directory);
  std::string buffer(copy_size, 0);
  while (const u64 size = input.read(buffer, environment.pool)) copy.write({buffer.data(), size});
  return base::File::duplicate(copy.descriptor(), input.name());
}

TablePointer open_kff(base::File file, Workspace& workspace) {
  const KffContents contents = read_kff_contents(file);
  Table::Kind kind{file.name(), contents.k, contents.canonical};
  if (auto runs = sorted_runs(file, contents)) {
    return std::make_shared<Table>(std::move(kind), std::move(file), std::move(*runs));
  }
  return Table::collect(std::move(kind), /*verify=*/false, workspace, [&](const auto& sink) {
    // A k-mer is held as it came, as a key and sorted, and the sort needs room too.
    const u64 kmer_bytes = 48 * kmer_limbs(contents.k) + 80;
    const u64 run_size = std::clamp(workspace.environment.memory / kmer_bytes, smallest_sorted_run,
                                    largest_sorted_run);
    kmers::KmerSpill spill(contents.k, workspace.environment.temporary_directory);
    expand_blocks(file, contents, run_size,
                  [&](const KmerBatch& batch) { spill_sorted(batch, spill, workspace); });
    kmers::merge_runs(spill.runs(), workspace.merging(), sink);
  });
}

}  // namespace

TablePointer Table::open(const std::string& path, std::optional<bool> canonical,
                         Workspace& workspace) {
  Input input(path, Decompress::by_content, workspace.environment);
  TablePointer table = starts_like_kff(input)
                           ? open_kff(file_of(input, workspace.environment), workspace)
                           : import_text(input, canonical.value_or(true), workspace);
  if (canonical && *canonical != table->kind().canonical) {
    reject(describe(table->kind()) + ", not " + (*canonical ? "canonical" : "forward") + " ones");
  }
  return table;
}

TablePointer Table::collect(Kind kind, bool verify, Workspace& workspace, const Producer& produce) {
  if (kind.k == 0)
    return std::make_shared<Table>(kind, base::File(), std::vector<kmers::KmerRun>());
  base::File file = base::File::temporary(workspace.environment.temporary_directory);
  Output output(file, workspace.environment);
  KffWriter writer(output, kind.k, kind.canonical, workspace.environment);
  BatchCheck check(kind, workspace.environment.pool);
  produce([&](const KmerBatch& batch) {
    if (verify) check.check(batch);
    writer.write(batch);
  });
  std::vector<kmers::KmerRun> runs{writer.finish()};
  output.commit();
  if (runs.front().size == 0) runs.clear();
  kind.canonical = check.canonical();
  const auto table = std::make_shared<Table>(kind, std::move(file), std::move(runs));
  table->verified_ = true;
  return table;
}

}  // namespace lexrow::io::kmer_tables
