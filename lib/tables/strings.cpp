#include "tables/strings.hpp"

#include <vector>

namespace lexrow::tables {

Strings keep_strings(Storage& storage, base::Buffer<u8> bytes, base::Buffer<u8> offsets) {
  const u64 count = offsets.size() / sizeof(u64) - 1;
  if (count == 0) return {.memory = storage.memory()};
  return {storage.keep(std::move(bytes)),
          {static_cast<const void*>(storage.keep(std::move(offsets))), Type::uint64},
          count,
          storage.memory()};
}

// Each task encodes into a buffer of its own, since no one knows beforehand where its codes start.
Strings encode_rows(Storage& storage, u64 count, const AppendRow& append) {
  base::Buffer<u8> ends = storage.draft((count + 1) * sizeof(u64));
  auto* const offsets = reinterpret_cast<u64*>(ends.data());
  std::vector<base::TextBuffer> parts(divide_up(count, rows_per_task));
  storage.pool().for_ranges(count, rows_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    base::TextBuffer part;
    for (u64 i = begin; i < end; ++i) {
      offsets[i] = part.size();
      append(i, part);
    }
    parts[begin / rows_per_task] = std::move(part);
  });

  std::vector<u64> starts{0};
  for (const base::TextBuffer& part : parts) starts.push_back(starts.back() + part.size());
  base::Buffer<u8> bytes = storage.draft(starts.back());
  offsets[count] = starts.back();
  storage.pool().for_ranges(count, rows_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    const u64 start = starts[begin / rows_per_task];
    std::ranges::copy(parts[begin / rows_per_task].view(), bytes.data() + start);
    for (u64 i = begin; i < end; ++i) offsets[i] += start;
  });
  return keep_strings(storage, std::move(bytes), std::move(ends));
}

template <class String>
void sort_range(Context& context, std::span<String> strings, const WordOptions& options) {
  const u64 count = strings.size();
  Storage storage(context, context, Memory::host);
  auto* const order = reinterpret_cast<u64*>(storage.take_beside(nullptr, count * sizeof(u64)));
  argsort(context, pack_strings(storage, strings), order, options);

  // The calling thread moves the strings: a loop of the pool could fail while they are away.
  std::vector<String> sorted(count);
  constexpr u64 ahead = 16;
  for (u64 i = 0; i < count; ++i) {
    __builtin_prefetch(&strings[order[std::min(i + ahead, count - 1)]], 1);
    sorted[i] = std::move(strings[order[i]]);
  }
  std::ranges::move(sorted, strings.begin());
}

template void sort_range(Context&, std::span<std::string>, const WordOptions&);
template void sort_range(Context&, std::span<std::string_view>, const WordOptions&);

}  // namespace lexrow::tables
