// Stored tables side by side, through one merge.
#pragma once

#include <span>
#include <vector>

#include "kmers/stored_table.hpp"

namespace lexrow::kmers {

/// The kind that the tables share. Throws if they differ.
TableKind common_kind(std::span<const TablePointer> tables);

/// Gives `automatic` its meaning, and refuses a rule that does not suit the operation.
CountRule settle_rule(SetOperation operation, CountRule counts);

/// `counts` is settled.
void combine(std::span<const TablePointer> tables, SetOperation operation, CountRule counts,
             TableWorkspace& workspace, const KmerCounter::Sink& sink);

/// These are the functions of the same names for runs.
void list_holdings(std::span<const TablePointer> tables, const HoldingRule& rule,
                   TableWorkspace& workspace, const HoldingSink& sink);
std::vector<u64> count_shared(std::span<const TablePointer> tables, CountBounds bounds,
                              TableWorkspace& workspace);

}  // namespace lexrow::kmers
