#include "kmers/table_kind.hpp"

#include "base/failure.hpp"

namespace lexrow::kmers {

bool TableKind::canonical() const {
  if (is_open()) ask_for_strands();
  return folds();
}

bool TableKind::compresses() const {
  if (compressed) return *compressed;
  reject(name +
         " does not show whether its homopolymers were compressed, and the result depends on that; "
         "give `compressed_homopolymers`");
}

std::string TableKind::describe() const {
  const char* const word = is_open() ? "" : folds() ? "canonical " : "forward ";
  return name + " holds " + word + std::to_string(k) + "-mers" +
         (compressed == true ? " with compressed homopolymers" : "");
}

void TableKind::require_k() const {
  if (k == 0) reject(name + " is empty, and so does not say its k");
}

void TableKind::ask_for_strands() const {
  reject(name +
         " does not show whether its k-mers are canonical, and the result depends on that; give "
         "`canonical`");
}

TableKind common_kind(const TableKind& a, const TableKind& b) {
  if (a.k == 0 || b.k == 0) return a.k == 0 ? b : a;
  const bool strands_differ = a.strands != b.strands && !a.is_open() && !b.is_open();
  if (a.k != b.k || strands_differ ||
      (a.compressed && b.compressed && a.compressed != b.compressed)) {
    reject("the tables do not match: " + a.describe() + ", and " + b.describe());
  }
  // An open table fits the other in one reading only, unless that one respells its k-mers.
  TableKind firm = a.strands <= b.strands ? a : b;
  const TableKind& other = a.strands <= b.strands ? b : a;
  if (other.strands == Strands::open_actg && firm.strands != Strands::forward &&
      firm.strands != other.strands)
    other.ask_for_strands();
  if (!firm.compressed) firm.compressed = other.compressed;
  return firm;
}

}  // namespace lexrow::kmers
