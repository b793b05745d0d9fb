#pragma once

#include <optional>
#include <string>
#include <utility>

#include <lexrow/kmers.hpp>

namespace lexrow::kmers {

enum class Strands {
  canonical,
  forward,
  /// The table does not say. Its k-mers are all canonical, but so few that this may be chance.
  open,
  /// The same by the order A, C, T, G alone.
  open_actg,
};

/// What a table says of itself.
struct TableKind {
  std::string name;  ///< For messages.
  unsigned k = 0;    ///< 0 if an empty table does not say.
  Strands strands = Strands::canonical;
  /// Whether homopolymers were compressed. Nothing if no k-mer has one, but that may be chance.
  std::optional<bool> compressed = false;

  [[nodiscard]] bool is_open() const { return strands >= Strands::open; }
  /// Whether a k-mer is looked up by its canonical strand.
  [[nodiscard]] bool folds() const { return strands == Strands::canonical; }
  /// For a result that depends on them. They throw if that is open.
  [[nodiscard]] bool canonical() const;
  [[nodiscard]] bool compresses() const;

  /// Such as "'a.kff' holds canonical 31-mers".
  [[nodiscard]] std::string describe() const;
  void require_k() const;
  [[noreturn]] void ask_for_strands() const;
};

inline Strands strands_of(bool canonical) {
  return canonical ? Strands::canonical : Strands::forward;
}

inline TableKind kind_of(std::string name, const KmerOptions& options) {
  return {std::move(name), options.k, strands_of(options.canonical), options.compress_homopolymers};
}

/// So many k-mers without a homopolymer show that they were compressed. Each lacks one by chance at
/// most three times in four, which makes once in a million for all.
inline constexpr unsigned witnesses_of_compression = 48;

/// The kind that both tables can be. Throws if there is none.
TableKind common_kind(const TableKind& a, const TableKind& b);

}  // namespace lexrow::kmers
