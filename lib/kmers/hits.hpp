// Looks up every k-mer of sequences. One with a letter that is no base is absent.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "kmers/stored_table.hpp"

namespace lexrow::kmers {

/// Each of the `kmers` has k letters.
std::vector<u64> look_up_letters(const StoredTable& table, std::span<const std::string_view> kmers,
                                 TableWorkspace& workspace);

std::vector<u64> counts_along(const StoredTable& table, std::string_view sequence,
                              TableWorkspace& workspace);

KmerHits count_hits(std::span<const TablePointer> tables,
                    std::span<const std::string_view> sequences, const KmerHitOptions& options,
                    TableWorkspace& workspace);

}  // namespace lexrow::kmers
