// K-mer tables in files: opening, saving, looking up and combining them. It is part of lexrow::io.
//
// A name that ends in ".kff" is written as KFF, and any other as lines of KMER<TAB>COUNT. A further
// suffix such as ".gz" compresses it. A file changes only when all has gone well.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/context.hpp>
#include <lexrow/kmers.hpp>

namespace lexrow::io {

namespace kmer_tables {
class Table;
}

struct KmerFileOptions {
  /// What the table must be. A text table does not say, so if this is left open, it is taken to be
  /// canonical if all its k-mers are.
  std::optional<bool> canonical{};
};

/// Distinct k-mers and their counts in sorted order, on disk, so it may be larger than memory. It
/// never changes. Copies are cheap, and threads with separate contexts may share one.
class KmerTable {
 public:
  /// Opens KFF from any writer, or a text table. A sorted KFF file is used where it lies, and must
  /// not be overwritten in place meanwhile. Any other becomes a temporary file first.
  static KmerTable open(Context& context, const std::string& path,
                        const KmerFileOptions& options = {});

  /// Keeps, in a temporary file, the batches that `produce` passes to its argument in rising order.
  static KmerTable collect(Context& context, unsigned k, bool canonical,
                           const std::function<void(const KmerCounter::Sink&)>& produce);

  /// The tables have the same k, and all or none are canonical. The result is a temporary file.
  static KmerTable combine(Context& context, const std::vector<KmerTable>& tables,
                           SetOperation operation, CountRule counts = CountRule::automatic);

  /// 0 for an empty text table, which combines with any other.
  [[nodiscard]] unsigned k() const;
  [[nodiscard]] bool canonical() const;
  /// The number of distinct k-mers.
  [[nodiscard]] std::uint64_t size() const;

  /// Passes the table to `sink` in order, as `KmerCounter::finish` does.
  KmerSummary read(Context& context, const KmerCounter::Sink& sink) const;

  /// Passes on `count` k-mers from number `first` on, or as many as there are.
  void read(Context& context, std::uint64_t first, std::uint64_t count,
            const KmerCounter::Sink& sink) const;

  /// Returns the count of each k-mer, or 0 if it is absent. Each has k letters, in either case. A
  /// canonical table finds it by either strand. Large batches are the fastest.
  [[nodiscard]] std::vector<std::uint64_t> lookup(Context& context,
                                                  std::span<const std::string_view> kmers) const;

  void save(Context& context, const std::string& path) const;

 private:
  explicit KmerTable(std::shared_ptr<const kmer_tables::Table> table);

  std::shared_ptr<const kmer_tables::Table> table_;
};

/// Finishes the counter, and writes its table to a file.
KmerSummary save_kmers(Context& context, KmerCounter& counter, const std::string& path);

}  // namespace lexrow::io
