#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <lexrow/columns.hpp>

#include "api/checks.hpp"
#include "api/tables.hpp"
#include "api/text_codes.hpp"
#include "exec/context_state.hpp"
#include "exec/execute.hpp"
#include "jobs/column_jobs.hpp"

namespace lexrow {
namespace {

Memory memory_of(const Column& column) {
  return std::visit([](const auto& view) { return view.memory; }, column.values);
}

/// Checks the tables of one call. They compare by the flags of the first.
class Checker {
 public:
  Checker(Context& context, const Columns& first, bool reversed = false)
      : context_(context), first_(first), reversed_(reversed) {
    detail::ContextState::of(context);
    require(!first.empty(), "a table needs at least one column");
  }

  [[nodiscard]] Memory memory() const { return memory_of(first_.front()); }

  /// `where` follows a column's number in an error. The result is valid while the checker is.
  jobs::Columns check(const Columns& table, const std::string& where = {}) {
    if (table.size() != first_.size()) {
      reject("the columns" + where + " number " + std::to_string(table.size()) + ", not " +
             std::to_string(first_.size()));
    }
    jobs::Columns columns;
    for (u64 c = 0; c < table.size(); ++c) {
      try {
        columns.push_back(check(table[c], first_[c]));
        if (columns.back().rows == columns.front().rows) continue;
        reject("it has " + std::to_string(columns.back().rows) + " rows, but column 0 has " +
               std::to_string(columns.front().rows));
      } catch (const Error& error) {
        throw Error(error.code(), "column " + std::to_string(c) + where + ": " + error.what());
      }
    }
    return columns;
  }

 private:
  jobs::Column check(const Column& given, const Column& flags) {
    require(memory_of(given) == memory(), "it is not in the same memory as the first column");
    jobs::Column column{.descending = flags.descending != reversed_,
                        .nulls_first = flags.nulls_first};
    std::visit([&](const auto& view) { add_values(column, view, flags); }, given.values);
    column.rows = column.values.count;
    if (given.codes) add_codes(column, *given.codes);
    if (given.validity.bits != nullptr) {
      column.validity = static_cast<const u8*>(given.validity.bits) + given.validity.offset / 8;
      column.first_bit = given.validity.offset % 8;
    }
    return column;
  }

  static void add_values(jobs::Column& column, const Numbers& numbers, const Column& flags) {
    const Type type = numbers.values.type();
    const auto* const model = std::get_if<Numbers>(&flags.values);
    require(model != nullptr, "it holds numbers, but the first table's holds text");
    require(model->values.type() == type, "its type of number is not the first table's");
    require(!flags.natural && !flags.fold_case, "`natural` and `fold_case` apply only to text");
    column.values = {.bytes = api::checked_input(numbers.values, numbers.count, "values"),
                     .count = numbers.count,
                     .width = jobs::size_of(type),
                     .stride = jobs::size_of(type)};
    column.type = type;
    column.number_keys = jobs::NumberKeys(type, column.descending, flags.nan_first);
  }

  template <class Text>
  void add_values(jobs::Column& column, const Text& text, const Column& flags) {
    require(!std::holds_alternative<Numbers>(flags.values),
            "it holds text, but the first table's holds numbers");
    column.is_text = true;
    column.values = api::checked_table(context_, text);
    if ((flags.natural || flags.fold_case) && text.count > 0) {
      column.values = text_codes_.emplace_back(context_, column.values, memory(), flags).codes();
    }
  }

  void add_codes(jobs::Column& column, const Numbers& codes) const {
    const Type type = codes.values.type();
    require(jobs::mantissa_bits(type) == 0, "`codes` must hold integers");
    require(codes.memory == memory(), "`codes` is not in the same memory as `values`");
    column.rows = codes.count;
    column.codes = api::checked_input(codes.values, codes.count, "codes");
    column.code_bytes = jobs::size_of(type);
    column.code_limit = std::min(column.values.count, api::largest_offset(type) + 1);
  }

  Context& context_;
  const Columns& first_;
  bool reversed_;
  std::vector<api::TextCodes> text_codes_;
};

}  // namespace

void argsort_table(Context& context, const Columns& table, Array order,
                   const WordOptions& options) {
  allocating([&] {
    Checker checker(context, table, options.descending);
    jobs::OrderJob job{.table = checker.check(table), .memory = checker.memory()};
    const u64 rows = job.table.front().rows;
    job.kept = std::min(options.top, rows);
    job.order = api::checked_order(order, job.kept, rows, "order");
    if (job.kept > 0) exec::execute(context, std::move(job));
  });
}

std::size_t rank(Context& context, const Columns& table, Array ranks, Array first) {
  u64 distinct = 0;
  allocating([&] {
    Checker checker(context, table);
    jobs::RankJob job{
        .table = checker.check(table), .memory = checker.memory(), .distinct = &distinct};
    const u64 rows = job.table.front().rows;
    job.ranks = api::checked_order(ranks, rows, rows, "ranks");
    job.first = api::checked_order(first, rows, rows, "first");
    if (rows > 0) exec::execute(context, std::move(job));
  });
  return distinct;
}

void search(Context& context, const Columns& table, const Columns& queries, Array places,
            const SearchOptions& options) {
  allocating([&] {
    Checker checker(context, table);
    jobs::SearchJob job{.table = checker.check(table),
                        .queries = checker.check(queries, " of `queries`"),
                        .memory = checker.memory(),
                        .right = options.side == Side::right};
    const u64 rows = job.table.front().rows;
    const u64 count = job.queries.front().rows;
    job.places = api::checked_output_indices(places, count, rows, "places");
    if (options.order.data() != nullptr) {
      job.order = api::checked_positions(context, job.memory, options.order, rows, rows, "order");
    }
    if (count > 0) exec::execute(context, std::move(job));
  });
}

void merge(Context& context, const std::vector<Columns>& tables, Array order) {
  if (tables.empty()) return;
  allocating([&] {
    Checker checker(context, tables.front());
    jobs::MergeJob job{.memory = checker.memory()};
    for (const Columns& table : tables) {
      job.tables.push_back(checker.check(table, " of table " + std::to_string(job.tables.size())));
      job.rows += job.tables.back().front().rows;
    }
    job.order = api::checked_order(order, job.rows, job.rows, "order");
    if (job.rows > 0) exec::execute(context, std::move(job));
  });
}

}  // namespace lexrow
