// Brings strings from anywhere into Arrow's layout, in a table's memory.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <lexrow/words.hpp>

#include "base/text_buffer.hpp"
#include "tables/storage.hpp"

namespace lexrow::tables {

inline constexpr u64 rows_per_task = 1 << 14;

/// `bytes` and `offsets` are drafts, the latter of 64-bit entries.
Strings keep_strings(Storage& storage, base::Buffer<u8> bytes, base::Buffer<u8> offsets);

/// Copies `text_of(i)` for each i below `count`.
template <class TextOf>
Strings pack_strings(Storage& storage, u64 count, const TextOf& text_of) {
  base::Buffer<u8> ends = storage.draft((count + 1) * sizeof(u64));
  auto* const offsets = reinterpret_cast<u64*>(ends.data());
  offsets[0] = 0;
  for (u64 i = 0; i < count; ++i) offsets[i + 1] = offsets[i] + text_of(i).size();
  base::Buffer<u8> bytes = storage.draft(offsets[count]);
  auto* const text = reinterpret_cast<char*>(bytes.data());
  storage.pool().for_ranges(count, rows_per_task, [&](u64 begin, u64 end, unsigned /*thread*/) {
    for (u64 i = begin; i < end; ++i) std::ranges::copy(text_of(i), text + offsets[i]);
  });
  return keep_strings(storage, std::move(bytes), std::move(ends));
}

template <class String>
Strings pack_strings(Storage& storage, std::span<String> strings) {
  return pack_strings(storage, strings.size(), [=](u64 i) { return std::string_view(strings[i]); });
}

using AppendRow = std::function<void(u64 row, base::TextBuffer& code)>;

/// The same for strings whose sizes are not known before `append` has written them.
Strings encode_rows(Storage& storage, u64 count, const AppendRow& append);

/// Sorts the standard library's strings in place, by way of a packed copy.
template <class String>
void sort_range(Context& context, std::span<String> strings, const WordOptions& options);

}  // namespace lexrow::tables
