// Sorts the standard library's strings, by way of a copy in Arrow's layout.
#include <algorithm>
#include <utility>
#include <vector>

#include <lexrow/words.hpp>

#include "api/checks.hpp"
#include "exec/context_state.hpp"

namespace lexrow {
namespace {

constexpr u64 grain = 1 << 14;

template <class String>
void sort_range(Context& context, std::span<String> strings, const WordOptions& options) {
  require(options.top >= strings.size(), "`top` applies only to an argsort");
  detail::ContextState& state = detail::ContextState::of(context);
  const u64 count = strings.size();

  base::Scratch& scratch = state.cpu().scratch();
  const auto offsets = scratch.take<u64>(count + 1);
  offsets[0] = 0;
  for (u64 i = 0; i < count; ++i) offsets[i + 1] = offsets[i] + strings[i].size();
  const auto bytes = scratch.take<char>(offsets[count]);
  state.pool().for_ranges(count, grain, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) std::ranges::copy(strings[i], bytes.data() + offsets[i]);
  });

  const auto order = scratch.take<u64>(count);
  argsort(context, Strings{bytes.data(), offsets.data(), count}, order.data(), options);

  // The calling thread moves the strings: a loop of the pool could fail while they are away.
  std::vector<String> sorted(count);
  constexpr u64 ahead = 16;
  for (u64 i = 0; i < count; ++i) {
    __builtin_prefetch(&strings[order[std::min(i + ahead, count - 1)]], 1);
    sorted[i] = std::move(strings[order[i]]);
  }
  std::ranges::move(sorted, strings.begin());
}

}  // namespace

void sort_strings(Context& context, std::span<std::string> strings, const WordOptions& options) {
  allocating([&] { sort_range(context, strings, options); });
}

void sort_strings(Context& context, std::span<std::string_view> strings,
                  const WordOptions& options) {
  allocating([&] { sort_range(context, strings, options); });
}

}  // namespace lexrow
