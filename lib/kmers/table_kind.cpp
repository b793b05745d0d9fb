#include "kmers/table_kind.hpp"

#include "base/failure.hpp"

namespace lexrow::kmers {

bool TableKind::canonical() const {
  if (is_open()) ask_for_strands();
  return folds();
}

std::string TableKind::describe() const {
  const char* const word = is_open() ? "" : folds() ? "canonical " : "forward ";
  return name + " holds " + word + std::to_string(k) + "-mers";
}

void TableKind::ask_for_strands() const {
  reject(name +
         " does not show whether its k-mers are canonical, and the result depends on that; say so "
         "with " +
         strands_option);
}

TableKind common_kind(const TableKind& a, const TableKind& b) {
  if (a.k == 0 || b.k == 0) return a.k == 0 ? b : a;
  if (a.k != b.k || (a.strands != b.strands && !a.is_open() && !b.is_open())) {
    reject("the tables do not match: " + a.describe() + ", and " + b.describe());
  }
  if (a.strands == b.strands) return a;
  // An open table fits the other in one reading only, unless that one respells its k-mers.
  const TableKind& firm = a.strands < b.strands ? a : b;
  const TableKind& open = a.strands < b.strands ? b : a;
  if (open.strands == Strands::open_actg && firm.strands != Strands::forward)
    open.ask_for_strands();
  return firm;
}

}  // namespace lexrow::kmers
