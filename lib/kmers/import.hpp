// Makes a stored table of k-mers that come from outside.
#pragma once

#include <optional>

#include "kmers/stored_table.hpp"

namespace lexrow::kmers {

/// What a file's format leaves to the reader.
struct ImportRules {
  /// Nothing leaves it to the k-mers. True is an error for k-mers that no counter would call
  /// canonical.
  std::optional<bool> canonical{};
  /// The k-mers were not counted, so either strand may stand for a canonical one.
  bool any_strand = false;
  /// Otherwise a k-mer that comes twice is an error.
  bool repeats_add_up = false;
  /// Nothing leaves it to the k-mers. True is an error if one has a homopolymer.
  std::optional<bool> compressed{};
};

/// Takes batches in any order, and finds the strands. `kind` gives the rest.
TablePointer import_table(TableKind kind, const ImportRules& rules, TableWorkspace& workspace,
                          const Producer& produce);

/// Takes a program's batches, and checks that they are sorted and of this kind.
TablePointer collect_table(const TableKind& kind, TableWorkspace& workspace,
                           const Producer& produce);

}  // namespace lexrow::kmers
