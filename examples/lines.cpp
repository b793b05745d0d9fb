// Sorts a CSV table by two columns. The text may come in pieces of any size, and what does not fit
// the memory limit goes to a temporary file.
#include <iostream>
#include <string_view>

#include <lexrow/lexrow.hpp>

int main() {
  lexrow::Context context({.memory_limit = 64 << 20});
  lexrow::LineSorter sorter(context, {.keys = {{.column = "city"}, {.column = "price:nr"}}});
  sorter.add("city,price\nRome,9.5\nOslo,");
  sorter.add("12\n\"Rome\",10\n");

  sorter.finish([](std::string_view lines) { std::cout << lines; });
}
