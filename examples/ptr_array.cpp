// Words of one width lie back to back, and ptr[i] is the offset of word i. This sorts ptr, and
// leaves the words where they are.
#include <cstdint>
#include <iostream>
#include <string_view>
#include <vector>

#include <lexrow/lexrow.hpp>

int main() {
  constexpr std::size_t width = 5;
  constexpr std::string_view table = "peachapplemangolemon";
  std::vector<std::uint32_t> ptr{0, 5, 10, 15};

  // For a table and a ptr array on the GPU, add `.memory = lexrow::Memory::device`.
  const lexrow::Words words{.bytes = table.data(), .count = ptr.size(), .width = width};
  lexrow::Context context;
  lexrow::sort_offsets(context, words, ptr);

  for (const std::uint32_t offset : ptr) std::cout << table.substr(offset, width) << '\n';
}
