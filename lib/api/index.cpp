#include <algorithm>
#include <optional>

#include <lexrow/index.hpp>
#include <lexrow/system.hpp>

#include "api/checks.hpp"
#include "api/column_checks.hpp"
#include "cuda/engine.hpp"
#include "tables/text_codes.hpp"
#include "tables/word_finder.hpp"

namespace lexrow {
namespace {

/// A context that only lends memory, and so starts no thread.
Context lender_for(const Context& context) {
  const ContextOptions& options = context.options();
  return Context(
      {.stream = options.stream, .threads = 1, .device_allocator = options.device_allocator});
}

/// One of the arrays of a column that has rows.
const void* address_of(const jobs::Column& column) {
  if (column.codes != nullptr) return column.codes;
  return column.values.fixed_width() ? column.values.bytes : column.values.offsets.data;
}

}  // namespace

struct detail::IndexState {
  IndexState(Context& context, const Columns& columns, Array given_order)
      : lender(lender_for(context)),
        table(api::checked_columns(context, columns, {.lender = &lender})),
        order(given_order) {
    if (table.rows() > 0) find_order(context);
    if (table.memory() == Memory::host && starts_with_text()) {
      finder.emplace(table.columns.front(), list);
    }
    lender.release_scratch();
  }

  void find_order(Context& context) {
    const u64 rows = table.rows();
    if (order.data() == nullptr) {
      const Type type = rows >> 32 == 0 ? Type::uint32 : Type::uint64;
      void* const own =
          table.storage.take_beside(address_of(table.columns.front()), rows * jobs::size_of(type));
      order = {own, type, rows};
    }
    positions = api::checked_order(order, rows, rows, "order");
    bool sorted = false;
    api::run_task(context, jobs::SortedTask{.sorted = &sorted}, table);
    for (jobs::Column& column : table.columns) column.codes_are_checked = true;
    api::run_task(context, jobs::OrderTask{positions, rows}, table);
    wait(context);
    if (!sorted) list = positions;
  }

  /// For a GPU, since the index may next be used or freed on another stream.
  void wait(const Context& context) const {
    if (table.memory() == Memory::device && positions) {
      synchronize(context, cuda::device_of(positions.data));
    }
  }

  [[nodiscard]] bool starts_with_text() const {
    return table.columns.front().is_text && table.kinds.front().meaning.empty();
  }

  void require_prefixes() const {
    require(starts_with_text(), "a prefix needs an index whose first column holds text");
    require(!table.kinds.front().flags.natural,
            "in natural order, the words that start with a prefix do not lie together");
  }

  using Find = Index::Range (tables::WordFinder::*)(std::string_view) const;

  [[nodiscard]] Index::Range find_one(Find find, std::string_view word) const {
    require(finder.has_value(),
            "a single word needs an index in host memory whose first column holds text");
    base::TextBuffer code;
    if (const keys::Encoding encoding = tables::word_encoding(table.kinds.front().flags)) {
      encoding(word, code);
      word = code.view();
    }
    return (*finder.*find)(word);  // NOLINT(bugprone-unchecked-optional-access)
  }

  Context lender;
  api::CheckedColumns table;
  Array order;
  jobs::Indices positions;  // The same as `order`.
  jobs::Indices list;       // The same again, unless the table is sorted as it lies.
  std::optional<tables::WordFinder> finder;
};

Index::Index(Context& context, const Columns& table, Array order)
    : state_(allocating(
          [&] { return std::make_shared<const detail::IndexState>(context, table, order); })) {}

const detail::IndexState& Index::state() const {
  require(state_ != nullptr, "the index has been moved from");
  return *state_;
}

std::size_t Index::size() const { return state().table.rows(); }

Array Index::order() const { return {state().order.data(), state().order.type(), size()}; }

std::size_t Index::position(std::size_t place) const {
  require(state().table.memory() == Memory::host, "the index's order is not in host memory");
  require(place < size(), "the place is past the end of the index");
  return state().positions[place];
}

void Index::search(Context& context, const Columns& queries, Array places, Side side) const {
  allocating([&] {
    const api::CheckedColumns sought = api::checked_queries(context, queries, state().table);
    jobs::SearchTask task{state().list, side == Side::right};
    task.places = api::checked_output_indices(places, sought.rows(), size(), "places");
    api::run_task(context, task, state().table, &sought);
    state().wait(context);
  });
}

void Index::contains(Context& context, const Columns& queries, Array found) const {
  allocating([&] {
    const api::CheckedColumns sought = api::checked_queries(context, queries, state().table);
    const jobs::SearchTask task{.order = state().list,
                                .found = api::checked_flags(found, sought.rows())};
    api::run_task(context, task, state().table, &sought);
    state().wait(context);
  });
}

void Index::prefix_range(Context& context, const Column& prefixes, Array begins, Array ends) const {
  allocating([&] {
    state().require_prefixes();
    const api::CheckedColumns& table = state().table;
    const api::CheckedColumns first{
        {context, context, table.memory()}, {table.columns.front()}, {table.kinds.front()}};
    const api::CheckedColumns sought =
        api::checked_columns(context, {prefixes}, {.model = &first, .where = " of `prefixes`"});
    const jobs::PrefixTask task{
        state().list, api::checked_output_indices(begins, sought.rows(), size(), "begins"),
        api::checked_output_indices(ends, sought.rows(), size(), "ends")};
    api::run_task(context, task, first, &sought);
    state().wait(context);
  });
}

Index::Range Index::equal_range(std::string_view word) const {
  return allocating([&] { return state().find_one(&tables::WordFinder::equal_range, word); });
}

Index::Range Index::prefix_range(std::string_view prefix) const {
  return allocating([&] {
    state().require_prefixes();
    return state().find_one(&tables::WordFinder::prefix_range, prefix);
  });
}

bool Index::contains(std::string_view word) const {
  const Range range = equal_range(word);
  return range.begin < range.end;
}

}  // namespace lexrow
