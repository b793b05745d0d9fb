// The calls on the standard library's strings.
#include "tables/strings.hpp"

#include <lexrow/columns.hpp>
#include <lexrow/words.hpp>

#include "base/failure.hpp"

namespace lexrow {
namespace {

using StringViews = std::span<const std::string_view>;

template <class Call>
auto with_packed(Context& context, StringViews strings, const Call& call) {
  return allocating([&] {
    tables::Storage storage(context, context, Memory::host);
    return call(tables::pack_strings(storage, strings));
  });
}

template <class String>
void sort_in_place(Context& context, std::span<String> strings, const WordOptions& options) {
  require(options.top >= strings.size(), "`top` applies only to an argsort");
  allocating([&] { tables::sort_range(context, strings, options); });
}

}  // namespace

void argsort(Context& context, StringViews strings, Array order, const WordOptions& options) {
  with_packed(context, strings,
              [&](const Strings& packed) { argsort(context, packed, order, options); });
}

std::size_t count_distinct(Context& context, StringViews strings, Array first, Array counts,
                           const WordOptions& options) {
  return with_packed(context, strings, [&](const Strings& packed) {
    return count_distinct(context, packed, first, counts, options);
  });
}

std::size_t rank(Context& context, StringViews strings, Array ranks, Array first) {
  return allocating([&] { return rank(context, Columns{{strings}}, ranks, first); });
}

void sort_strings(Context& context, std::span<std::string> strings, const WordOptions& options) {
  sort_in_place(context, strings, options);
}

void sort_strings(Context& context, std::span<std::string_view> strings,
                  const WordOptions& options) {
  sort_in_place(context, strings, options);
}

}  // namespace lexrow
