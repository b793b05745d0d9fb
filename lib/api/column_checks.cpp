#include "api/column_checks.hpp"

#include <algorithm>
#include <utility>

#include "api/checks.hpp"
#include "exec/context_state.hpp"
#include "exec/execute.hpp"
#include "tables/arrow_column.hpp"
#include "tables/strings.hpp"
#include "tables/text_codes.hpp"

namespace lexrow::api {
namespace {

using StringViews = std::span<const std::string_view>;

Memory memory_of(const Column& column) {
  const auto of_view = []<class View>(const View& view) {
    if constexpr (std::is_same_v<View, StringViews>) {
      return Memory::host;
    } else {
      return view.memory;
    }
  };
  return std::visit(of_view, column.values);
}

tables::PlainColumn make_plain(tables::Storage& storage, Column given, const Column& flags) {
  if (const auto* views = std::get_if<StringViews>(&given.values)) {
    given.values = tables::pack_strings(storage, *views);
  }
  const auto* const arrow = std::get_if<Arrow>(&given.values);
  if (arrow == nullptr) return {given};
  tables::PlainColumn plain = tables::plain_column(storage, *arrow, flags);
  if (given.codes || given.validity.bits != nullptr) {
    require(!plain.column.codes && plain.column.validity.bits == nullptr,
            "an Arrow array with codes or nulls of its own takes neither `codes` nor `validity`");
    plain.column.codes = given.codes;
    plain.column.validity = given.validity;
  }
  return plain;
}

void add_numbers(jobs::Column& column, const Numbers& numbers, const Column& flags) {
  column.type = numbers.values.type();
  column.values = {.bytes = checked_input(numbers.values, numbers.count, "values"),
                   .count = numbers.count,
                   .width = jobs::size_of(column.type),
                   .stride = jobs::size_of(column.type)};
  column.number_keys = jobs::NumberKeys(column.type, flags.descending, flags.nan_first);
}

void add_text(jobs::Column& column, tables::Storage& storage, const tables::PlainColumn& plain,
              const Column& flags) {
  Context& context = storage.context();
  const auto* const words = std::get_if<Words>(&plain.column.values);
  column.is_text = true;
  column.values = words != nullptr ? checked_table(context, *words)
                                   : checked_table(context, std::get<Strings>(plain.column.values));
  const keys::Encoding encoding = tables::word_encoding(flags);
  if (encoding == nullptr || !plain.meaning.empty()) return;
  column.values = checked_table(context, tables::encode_words(storage, column.values, encoding));
}

void add_codes(jobs::Column& column, const Numbers& codes, Memory memory) {
  const Type type = codes.values.type();
  require(jobs::mantissa_bits(type) == 0, "`codes` must hold integers");
  require(codes.memory == memory, "`codes` is not in the same memory as `values`");
  column.rows = codes.count;
  column.codes = checked_input(codes.values, codes.count, "codes");
  column.code_bytes = jobs::size_of(type);
  column.code_limit = std::min(column.values.count, largest_offset(type) + 1);
}

void add_column(CheckedColumns& table, const Column& given, const Column& flags) {
  require(memory_of(given) == table.memory(), "it is not in the same memory as the first column");
  tables::PlainColumn plain = make_plain(table.storage, given, flags);
  jobs::Column column{.descending = flags.descending, .nulls_first = flags.nulls_first};
  if (const auto* numbers = std::get_if<Numbers>(&plain.column.values)) {
    add_numbers(column, *numbers, flags);
  } else {
    add_text(column, table.storage, plain, flags);
  }
  table.storage.drop_downloads();
  column.rows = column.values.count;
  if (plain.column.codes) add_codes(column, *plain.column.codes, table.memory());
  if (const Validity validity = plain.column.validity; validity.bits != nullptr) {
    column.validity = static_cast<const u8*>(validity.bits) + validity.offset / 8;
    column.first_bit = validity.offset % 8;
  }
  table.columns.push_back(column);
  table.kinds.push_back(
      {flags, std::holds_alternative<Arrow>(given.values), std::move(plain.meaning)});
  if (column.rows == table.rows()) return;
  reject("it has " + std::to_string(column.rows) + " rows, but column 0 has " +
         std::to_string(table.rows()));
}

/// The caller's own numbers may stand for any of Arrow's that have their type, such as timestamps.
void check_alike(const CheckedColumns& table, const CheckedColumns& model, u64 c) {
  const jobs::Column& column = table.columns[c];
  const bool has_own_numbers =
      !column.is_text && !(table.kinds[c].is_arrow && model.kinds[c].is_arrow);
  require(has_own_numbers || table.kinds[c].meaning == model.kinds[c].meaning,
          "its Arrow type, or the order of its categories, is not the first table's");
  require(column.is_text == model.columns[c].is_text,
          column.is_text ? "it holds text, but the first table's holds numbers"
                         : "it holds numbers, but the first table's holds text");
  require(column.type == model.columns[c].type, "its type of number is not the first table's");
}

}  // namespace

CheckedColumns checked_columns(Context& context, const Columns& table, const ColumnChecks& checks) {
  detail::ContextState::of(context);  // Even an empty call refuses a context that was moved from.
  const CheckedColumns* const model = checks.model;
  if (model != nullptr && table.size() != model->columns.size()) {
    reject("the columns" + checks.where + " number " + std::to_string(table.size()) + ", not " +
           std::to_string(model->columns.size()));
  }
  require(!table.empty(), "a table needs at least one column");
  CheckedColumns checked{{context, checks.lender != nullptr ? *checks.lender : context,
                          model != nullptr ? model->memory() : memory_of(table.front())}};
  for (u64 c = 0; c < table.size(); ++c) {
    try {
      Column flags = model != nullptr ? model->kinds[c].flags : table[c];
      flags.descending ^= checks.reversed;
      add_column(checked, table[c], flags);
      if (model != nullptr) check_alike(checked, *model, c);
    } catch (const Error& error) {
      throw Error(error.code(), "column " + std::to_string(c) + checks.where + ": " + error.what());
    }
  }
  return checked;
}

CheckedColumns checked_queries(Context& context, const Columns& queries,
                               const CheckedColumns& table) {
  return checked_columns(context, queries, {.model = &table, .where = " of `queries`"});
}

void run_task(Context& context, const jobs::ColumnJob::Task& task, const CheckedColumns& table,
              const CheckedColumns* queries) {
  if (queries != nullptr && queries->rows() == 0) return;
  jobs::ColumnJob job{.memory = table.memory(), .task = task};
  job.tables.push_back(table.columns);
  if (queries != nullptr) job.tables.push_back(queries->columns);
  exec::execute(context, std::move(job));
}

u8* checked_flags(Array found, u64 count) {
  require(count == 0 || jobs::size_of(found.type()) == 1, "`found` must hold 8-bit integers");
  return checked_output(found, count, "found");
}

}  // namespace lexrow::api
