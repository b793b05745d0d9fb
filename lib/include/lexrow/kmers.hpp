// Counting the k-mers of DNA and RNA sequences, exactly and in sorted order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <lexrow/context.hpp>

namespace lexrow {

inline constexpr unsigned largest_k = 255;

struct KmerOptions {
  unsigned k = 31;  ///< From 1 to `largest_k`.
  /// Counts a k-mer and its reverse complement as one, under the smaller of the two.
  bool canonical = true;
  /// K-mers with a count outside these bounds are left out of the batches.
  std::uint64_t min_count = 1;
  std::uint64_t max_count = std::numeric_limits<std::uint64_t>::max();
  /// A rough size of the input, if known. `Backend::automatic` decides by it whether to start a
  /// GPU.
  std::uint64_t expected_bases = 0;
  /// Reads each run of one base as a single base, since long reads often get its length wrong.
  bool compress_homopolymers = false;
};

/// The 64-bit limbs that hold one packed k-mer.
constexpr std::size_t kmer_limbs(unsigned k) { return (k + 31) / 32; }

/// Distinct k-mers in rising order. It is valid only during the call that it is passed to.
///
/// A, C, G and T pack as 0 to 3. The first base takes the two highest bits of the first limb, and
/// the bits after the last base are 0, so the limbs compare as the letters do.
struct KmerBatch {
  unsigned k = 0;
  std::span<const std::uint64_t> kmers{};  ///< `kmer_limbs(k)` limbs for each count.
  std::span<const std::uint64_t> counts{};
};

/// Writes the `batch.k` upper-case letters of k-mer `i`, with nothing after them.
void decode_kmer(const KmerBatch& batch, std::size_t i, char* letters);

/// Describes every k-mer, whatever the bounds on counts.
struct KmerSummary {
  struct Frequency {
    std::uint64_t count = 0;
    std::uint64_t kmers = 0;  ///< The distinct k-mers that occur `count` times.
  };

  std::uint64_t total = 0;  ///< Of the counts. It stops at 2^64 - 1; the spectrum gives any more.
  std::uint64_t distinct = 0;
  std::vector<Frequency> spectrum{};  ///< By rising count, without those that no k-mer has.
};

/// The counts that are wanted. 0 stands for an absent k-mer, and never is.
struct CountBounds {
  std::uint64_t least = 1;
  std::uint64_t most = std::numeric_limits<std::uint64_t>::max();

  [[nodiscard]] bool hold(std::uint64_t count) const {
    return count > 0 && least <= count && count <= most;
  }
  [[nodiscard]] bool hold_all() const { return least <= 1 && most == CountBounds{}.most; }
};

/// What tables hold of some sequences. A k-mer with a letter that is no base counts nowhere.
struct KmerHits {
  /// The bases from `begin` to `end` of one sequence, counted from 0.
  struct Stretch {
    std::size_t sequence = 0;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  std::vector<std::uint64_t> kmers{};              ///< Of each sequence.
  std::vector<std::vector<std::uint64_t>> hits{};  ///< By table and sequence: those that it holds.
  /// By table and sequence, on request: the median count of its k-mers, or NaN if it has none.
  std::vector<std::vector<double>> medians{};
  /// On request: the bases of the k-mers that the first table lacks, joined where they touch.
  std::vector<Stretch> missing{};
};

struct KmerHitOptions {
  CountBounds bounds{};  ///< A count outside them reads as 0.
  bool medians = false;
  bool missing = false;
};

/// An assembly beside its reads, as Merqury defines it (Rhie et al., Genome Biology 21, 2020).
struct Assessment {
  static constexpr unsigned many_copies = 5;

  struct Frequency {
    unsigned copies = 0;      ///< In the assembly. `many_copies` stands for any more too.
    std::uint64_t count = 0;  ///< In the reads.
    std::uint64_t kmers = 0;  ///< The distinct ones that have both.
  };

  std::uint64_t kmers = 0;            ///< Of the assembly, with their repeats.
  std::uint64_t missing = 0;          ///< Those of them that no read holds.
  double qv = 0;                      ///< `consensus_quality` of these two.
  std::uint64_t reliable_from = 0;    ///< The least count of a k-mer of the reads that is no error.
  std::uint64_t reliable = 0;         ///< Such distinct k-mers.
  std::uint64_t found = 0;            ///< Those of them that the assembly holds.
  double completeness = 0;            ///< Their share, or NaN if there are none.
  std::vector<Frequency> spectrum{};  ///< By copies and then by count.
};

/// The Phred quality of a base, if each wrong one makes its k-mers missing. It is infinite if none
/// is missing, and NaN if there are no k-mers.
double consensus_quality(unsigned k, std::uint64_t kmers, std::uint64_t missing);

/// How to combine tables.
enum class SetOperation {
  intersect,  ///< The k-mers that every table holds.
  unite,      ///< Those that any table holds.
  subtract,   ///< Those of the first table that no other holds.
};

/// The count of a k-mer in a combined table, from its counts in the tables that hold it.
enum class CountRule {
  automatic,  ///< `min` to intersect, `sum` to unite and `first` to subtract.
  min,
  max,
  sum,
  first,
  /// Only to subtract: the first table's count less the others, wherever that leaves any.
  difference,
  tables,  ///< How many tables hold it.
};

/// Takes sequences in host memory and yields their table. Past the context's memory limit it
/// spills to the context's temporary directory, and the table is the same.
///
/// The context must outlive the counter, and the two count as one object between threads. After an
/// error the counter is empty.
class KmerCounter {
 public:
  using Sink = std::function<void(const KmerBatch&)>;

  explicit KmerCounter(Context& context, const KmerOptions& options = {});
  KmerCounter(KmerCounter&&) noexcept;
  KmerCounter& operator=(KmerCounter&&) noexcept;
  ~KmerCounter();

  [[nodiscard]] const KmerOptions& options() const;

  /// Letters may have either case, and U reads as T. No k-mer spans two sequences or holds any
  /// other byte, so one call may pass many reads with a newline between them.
  void add(std::string_view sequence);
  void add(std::span<const std::string_view> sequences);
  /// `add({"AC", "GT"})` would otherwise read the two pointers as the ends of one sequence.
  void add(std::initializer_list<std::string_view>) = delete;

  /// Passes the table to `sink` in order, on the calling thread, and leaves the counter empty.
  /// What `sink` throws passes through, except that `std::bad_alloc` becomes an `Error`.
  KmerSummary finish(const Sink& sink);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace lexrow
