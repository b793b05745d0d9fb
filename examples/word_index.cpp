// Indexes a word list once, without moving it, and then looks words up.
#include <cstdint>
#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/lexrow.hpp>

namespace {

/// Words in Arrow's layout.
struct WordList {
  explicit WordList(const std::vector<std::string_view>& words) {
    for (const std::string_view word : words) offsets.push_back(bytes.append(word).size());
  }

  [[nodiscard]] lexrow::Strings view() const { return {bytes.data(), offsets, offsets.size() - 1}; }

  std::string bytes;
  std::vector<std::uint64_t> offsets{0};
};

}  // namespace

int main() {
  const std::vector<std::string_view> words{"peach", "fig", "apple", "mango", "fig"};
  const std::vector<std::string_view> wanted{"fig", "kiwi", "apple"};
  const WordList table(words);
  const WordList queries(wanted);

  lexrow::Context context;
  std::vector<std::uint32_t> order(words.size());
  lexrow::argsort(context, table.view(), order);

  // A word's copies lie between its lower and its upper bound in the order.
  std::vector<std::uint32_t> lower(wanted.size());
  std::vector<std::uint32_t> upper(wanted.size());
  lexrow::search(context, {{table.view()}}, {{queries.view()}}, lower, {lexrow::Side::left, order});
  lexrow::search(context, {{table.view()}}, {{queries.view()}}, upper,
                 {lexrow::Side::right, order});

  for (std::size_t i = 0; i < wanted.size(); ++i) {
    std::cout << wanted[i] << ':';
    for (std::uint32_t place = lower[i]; place < upper[i]; ++place)
      std::cout << ' ' << order[place];
    std::cout << '\n';
  }
}
