#pragma once

#include <string>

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
  std::string strands_option{};  ///< How the caller can settle open strands.

  [[nodiscard]] bool is_open() const { return strands >= Strands::open; }
  /// Whether a k-mer is looked up by its canonical strand.
  [[nodiscard]] bool folds() const { return strands == Strands::canonical; }
  /// For a result that depends on it. Throws if that is open.
  [[nodiscard]] bool canonical() const;

  /// Such as "'a.kff' holds canonical 31-mers".
  [[nodiscard]] std::string describe() const;
  [[noreturn]] void ask_for_strands() const;
};

inline Strands strands_of(bool canonical) {
  return canonical ? Strands::canonical : Strands::forward;
}

/// The kind that both tables can be. Throws if there is none.
TableKind common_kind(const TableKind& a, const TableKind& b);

}  // namespace lexrow::kmers
