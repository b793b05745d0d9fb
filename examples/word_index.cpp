// Indexes a word list once, and then looks words up.
#include <cstddef>
#include <iostream>
#include <string_view>
#include <vector>

#include <lexrow/lexrow.hpp>

int main() {
  const std::vector<std::string_view> words{"peach", "fig", "apple", "mango", "fig"};
  lexrow::Context context;
  const lexrow::Index index(context, {{words}});

  for (const std::string_view wanted : {"fig", "kiwi", "apple"}) {
    const auto [begin, end] = index.equal_range(wanted);
    std::cout << wanted << ':';
    for (std::size_t place = begin; place < end; ++place) std::cout << ' ' << index.position(place);
    std::cout << '\n';
  }
}
