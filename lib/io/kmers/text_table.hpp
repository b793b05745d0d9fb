#pragma once

#include "io/input.hpp"
#include "io/kmers/table.hpp"

namespace lexrow::io::kmer_tables {

/// Reads sorted lines of KMER<TAB>COUNT into a temporary table. It is canonical if it may be
/// and all its k-mers are.
TablePointer import_text(Input& input, bool may_be_canonical, Workspace& workspace);

}  // namespace lexrow::io::kmer_tables
