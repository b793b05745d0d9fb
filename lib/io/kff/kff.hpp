// The k-mer file format, version 1 (Dufresne et al., Bioinformatics 38, 2022). A file is a header
// and a list of sections: variables, indexes, and blocks of overlapping k-mers with their data.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/kmers.hpp>

#include "base/file.hpp"
#include "io/output.hpp"
#include "kmers/table_kind.hpp"
#include "kmers/workspace.hpp"

namespace lexrow::io {

/// It opens and closes the file.
inline constexpr std::string_view kff_mark = "KFF";
/// The codes of A, C, G and T, from the highest bits down, are 0 to 3.
inline constexpr u8 alphabetical_encoding = 0x1B;

inline constexpr const char* compressed_variable = "compressed_homopolymers";

/// Reads a file from front to back, in small steps. Reading past its end is an error.
class KffCursor {
 public:
  KffCursor(const base::File& file, u64 position);

  [[nodiscard]] u64 position() const { return position_; }
  [[nodiscard]] u64 left() const { return size_ - position_; }

  /// The bytes are valid until the next call.
  std::string_view take(u64 size);
  /// Big-endian, of up to 8 bytes.
  u64 number(u64 size);
  void skip(u64 count, u64 size);

  [[noreturn]] void fail(const std::string& problem) const;

 private:
  void require(u64 count, u64 size) const;

  const base::File& file_;
  u64 size_;
  u64 position_;
  std::string buffer_;
  u64 buffer_position_ = 0;
};

/// A section of k-mers, with the variables that were in force.
struct KffSection {
  /// The start of a block, in front of its bases and data.
  struct Block {
    u64 kmers;
    u64 minimizer_place;
    u64 bases;  ///< Those that it stores, which leaves the minimizer out.
  };

  u64 k = 0;
  u64 most_kmers = 0;  ///< Of a block.
  u64 data_size = 0;
  bool ordered = false;
  bool has_minimizer = false;
  u64 minimizer_length = 0;
  std::string minimizer{};  ///< Packed.
  u64 blocks = 0;
  u64 offset = 0;  ///< Of the first block.

  Block read_block(KffCursor& cursor) const;
};

struct KffContents {
  u8 encoding = alphabetical_encoding;
  bool unique = false;
  bool canonical = false;
  bool compressed = false;  ///< Homopolymers, by a variable of lexrow's own.
  unsigned k = 0;
  std::vector<KffSection> sections;  ///< Those that are not empty.

  /// Whether it has the form that lexrow and KMC write. From other writers, `canonical` may be
  /// false for a canonical table.
  [[nodiscard]] bool is_sorted_table() const;
};

/// Checks that the sections have one k and fill the file exactly.
KffContents read_kff_contents(const base::File& file);

/// The sections as runs, if they can be used where they lie.
std::optional<std::vector<kmers::KmerRun>> sorted_runs(const base::File& file,
                                                       const KffContents& contents);

/// Whether the runs have enough k-mers to show that homopolymers were compressed, in a file that
/// another program wrote without saying so.
bool look_compressed(std::span<const kmers::KmerRun> runs);

/// Passes on every k-mer of any file, in batches of `batch_size` that are neither sorted nor
/// distinct. Those of a canonical file are made canonical in alphabetical order.
void expand_blocks(const base::File& file, const KffContents& contents, u64 batch_size,
                   const KmerCounter::Sink& sink);

/// Writes one sorted raw section, in the form that KMC reads. Its header states the number of
/// k-mers, so unless the output is a new file, the table waits in a temporary one.
void write_kff(Output& output, const kmers::TableKind& kind, const Environment& environment,
               const kmers::TableWorkspace& workspace, const kmers::Producer& produce);

}  // namespace lexrow::io
