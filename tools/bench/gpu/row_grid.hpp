// The matrices of the grid benchmark, and the checks of what lexrow makes of them. Types are
// run-time values, and the checks compare doubles, which hold every value exactly.
#pragma once

#include <lexrow/rows.hpp>

#include "bench/gpu/device.hpp"
#include "jobs/indices.hpp"

namespace lexrow::bench {

enum class Values { normal, relu, softmax, counts, rounded, rising, falling, equal };

/// `matrix` holds bfloat16, float32, float64 or int64 values.
void fill(const Matrix& matrix, Values values);

/// Reads the matrix once, as a search for its maximum would.
void read_once(const Matrix& matrix);

/// `order` must hold the first `kept` columns of each row's stable order.
void check_order(const Matrix& matrix, bool descending, jobs::Indices order, u64 kept);

/// `sorted` must hold the values of those columns, in every row.
void check_values(const Matrix& matrix, jobs::Indices order, const Matrix& sorted);

/// The one column of `selected` must hold each row's value of that rank.
void check_rank(const Matrix& matrix, u64 rank, const Matrix& selected);

}  // namespace lexrow::bench
