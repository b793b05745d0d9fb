// Sorts a vector of strings in place, and strings in Arrow's layout into new bytes and offsets.
#include <iostream>
#include <string>
#include <vector>

#include <lexrow/lexrow.hpp>

int main() {
  lexrow::Context context;
  std::vector<std::string> fruit{"peach", "apple", "mango", "lemon"};
  lexrow::sort_strings(context, fruit);
  for (const std::string& name : fruit) std::cout << name << '\n';

  const std::string lines = "pear\nfig\n";
  const std::vector<int> offsets{0, 5, 9};
  std::string sorted(lines.size(), ' ');
  std::vector<int> sorted_offsets(offsets.size());
  lexrow::sort_strings(
      context, {.bytes = lines.data(), .offsets = offsets, .count = 2, .terminator_size = 1},
      sorted.data(), sorted_offsets);
  std::cout << sorted;
}
