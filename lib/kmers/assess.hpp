#pragma once

#include "kmers/stored_table.hpp"

namespace lexrow::kmers {

/// With a `reliable_from` of 0, it is found in the spectrum. The result's is 0 if that has no
/// valley, and every k-mer then counts as reliable.
Assessment assess(const TablePointer& reads, const TablePointer& assembly, u64 reliable_from,
                  TableWorkspace& workspace);

}  // namespace lexrow::kmers
