// Seeded tables of every kind of column, and their order by std::stable_sort.
#pragma once

#include <memory>
#include <random>
#include <string>
#include <vector>

#include <lexrow/lexrow.hpp>

#include "base/basics.hpp"
#include "rows/numbers.hpp"
#include "support/guarded_buffer.hpp"

namespace lexrow::test {

using Random = std::mt19937_64;

/// A kind of column, and the values that its rows choose from.
struct Domain {
  enum class Kind { numbers, words, strings };

  static Domain random(Random& random, u64 most_values);

  Kind kind = Kind::numbers;
  NumberType type = int32;
  Column flags;
  bool has_nulls = false;
  std::vector<std::string> values;  ///< Their bytes.
  std::vector<long> levels;         ///< They order as the values should.
};

using Schema = std::vector<Domain>;
Schema random_schema(Random& random, u64 most_values);

/// For each column, the number of a value or -1 for null.
using Row = std::vector<long>;
using Rows = std::vector<Row>;

Rows random_rows(Random& random, const Schema& schema, u64 count);

bool precedes(const Schema& schema, const Row& a, const Row& b);
std::vector<u64> stable_order(const Schema& schema, const Rows& rows);
Rows in_order(const Schema& schema, const Rows& rows);

/// The rows in host or device memory. Chance decides what is misaligned, which columns are
/// dictionaries, and how wide their codes and offsets are.
class PlacedTable {
 public:
  PlacedTable(Random& random, Memory memory, const Schema& schema, const Rows& rows);

  Columns columns;

 private:
  const void* place(const std::string& bytes);
  Array place(const NumberType& type, const std::vector<Bits>& numbers);
  void place_values(Column& column, const Domain& domain, const std::vector<long>& choices);

  Random& random_;
  Memory memory_;
  std::vector<std::unique_ptr<GuardedBytes>> buffers_;
};

}  // namespace lexrow::test
