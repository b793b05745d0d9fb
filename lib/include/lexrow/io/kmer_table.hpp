// K-mer tables in files: opening, saving, looking up and combining them. It is part of lexrow::io.
//
// A name that ends in ".kff" is written as KFF, and any other as lines of KMER<TAB>COUNT. A further
// suffix such as ".gz" compresses it. A file changes only when all has gone well, and never if it
// holds sequences.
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
#include <lexrow/io/files.hpp>
#include <lexrow/kmers.hpp>

namespace lexrow::kmers {
class StoredTable;
}

namespace lexrow::io {

struct KmerFileOptions {
  /// What the table must be. For a file that does not say, it is otherwise found from the k-mers.
  /// Where they are too few to tell, any call whose result depends on it throws.
  std::optional<bool> canonical{};
  /// The k that the table must have, or 0. With it, a file of sequences stands for its table.
  unsigned k = 0;
  /// Whether it was counted with `KmerOptions::compress_homopolymers`. It is otherwise found as
  /// `canonical` is.
  std::optional<bool> compressed_homopolymers{};
};

/// Distinct k-mers and their counts in sorted order, on disk, so it may be larger than memory. It
/// never changes. Copies are cheap, and threads with separate contexts may share one.
class KmerTable {
 public:
  /// Opens KFF from any writer, or a text table. A sorted KFF file is used where it lies, and
  /// calls throw if it is overwritten in place meanwhile. Any other becomes a temporary file first.
  static KmerTable open(Context& context, const std::string& path,
                        const KmerFileOptions& options = {});

  /// Keeps, in a temporary file, the batches that `produce` passes to its argument in rising order.
  static KmerTable collect(Context& context, unsigned k, bool canonical,
                           const std::function<void(const KmerCounter::Sink&)>& produce,
                           bool compressed_homopolymers = false);

  /// The tables have the same k, and all or none are canonical. The result is a temporary file.
  static KmerTable combine(Context& context, const std::vector<KmerTable>& tables,
                           SetOperation operation, CountRule counts = CountRule::automatic);

  /// 0 for an empty text table, which combines with any other.
  [[nodiscard]] unsigned k() const;
  /// Whether the table shows if it is canonical. If not, `canonical` throws.
  [[nodiscard]] bool knows_strands() const;
  [[nodiscard]] bool canonical() const;
  /// The same for `compressed_homopolymers`.
  [[nodiscard]] bool knows_compression() const;
  /// If so, every call that takes sequences compresses their homopolymers too.
  [[nodiscard]] bool compressed_homopolymers() const;
  /// The number of distinct k-mers.
  [[nodiscard]] std::uint64_t size() const;

  /// Passes the table to `sink` in order, as `KmerCounter::finish` does.
  KmerSummary read(Context& context, const KmerCounter::Sink& sink) const;

  /// Passes on `count` k-mers from number `first` on, or as many as there are.
  void read(Context& context, std::uint64_t first, std::uint64_t count,
            const KmerCounter::Sink& sink) const;

  /// Returns the count of each k-mer, or 0 if it is absent or has a letter that is no base. Each
  /// has k letters, in either case. A canonical table finds it by either strand. Large batches are
  /// the fastest.
  [[nodiscard]] std::vector<std::uint64_t> lookup(Context& context,
                                                  std::span<const std::string_view> kmers) const;

  /// The same for the k-mer that starts at each place of a sequence.
  [[nodiscard]] std::vector<std::uint64_t> counts_along(Context& context,
                                                        std::string_view sequence) const;

  void save(Context& context, const std::string& path) const;

 private:
  friend struct KmerTableAccess;

  explicit KmerTable(std::shared_ptr<const kmers::StoredTable> table);

  std::shared_ptr<const kmers::StoredTable> table_;
};

enum class KmerFormat { by_name, text, kff };

/// A table that is made as it is passed on, and so is never held whole. The summaries describe it
/// before the bounds on counts.
class KmerStream {
 public:
  /// Using it finishes the counter, which has to outlive it.
  explicit KmerStream(KmerCounter& counter);
  explicit KmerStream(const KmerTable& table, CountBounds bounds = {});
  /// As `KmerTable::combine`. The bounds apply to the combined counts.
  KmerStream(const std::vector<KmerTable>& tables, SetOperation operation,
             CountRule counts = CountRule::automatic, CountBounds bounds = {});

  KmerSummary read(Context& context, const KmerCounter::Sink& sink) const;
  /// It does not commit the output.
  KmerSummary write(Context& context, OutputFile& output,
                    KmerFormat format = KmerFormat::by_name) const;
  /// In a temporary file.
  [[nodiscard]] KmerTable keep(Context& context) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// Finishes the counter, and writes its table to a file.
KmerSummary save_kmers(Context& context, KmerCounter& counter, const std::string& path);

/// Writes a line of COUNT KMERS for each count that occurs. As in `jellyfish histo`, every count
/// above `highest` is listed as one more than that.
void write_histogram(OutputFile& output, const KmerSummary& summary,
                     std::uint64_t highest = ~std::uint64_t{0});

/// What two tables have in common.
struct KmerOverlap {
  std::size_t a = 0;  ///< The places of the two in the list.
  std::size_t b = 0;
  std::uint64_t shared = 0;
  std::uint64_t only_a = 0;
  std::uint64_t only_b = 0;
};

/// For each pair, with a < b, in one pass. A k-mer whose count is out of bounds is absent.
std::vector<KmerOverlap> compare_kmers(Context& context, const std::vector<KmerTable>& tables,
                                       CountBounds bounds = {});

struct KmerMatrixOptions {
  CountBounds bounds{};  ///< A count outside them reads as 0.
  /// A k-mer is left out unless so many tables hold it.
  std::size_t min_tables = 1;
  std::size_t max_tables = ~std::size_t{0};
};

/// Passes on the k-mers of all the tables in order. Each batch has a count for every k-mer and
/// table: that of k-mer i in table t is `counts[i * tables.size() + t]`.
void read_kmer_matrix(Context& context, const std::vector<KmerTable>& tables,
                      const std::function<void(std::span<const std::uint64_t> kmers,
                                               std::span<const std::uint64_t> counts)>& sink,
                      const KmerMatrixOptions& options = {});

/// Writes a line for each of those k-mers, with a tab before each count. It does not commit the
/// output.
void write_kmer_matrix(Context& context, const std::vector<KmerTable>& tables, OutputFile& output,
                       const KmerMatrixOptions& options = {});

}  // namespace lexrow::io
