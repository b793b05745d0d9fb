// The fixture of the word suite: it makes each public call on a table and checks the result.
#pragma once

#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <lexrow/lexrow.hpp>

#include "base/basics.hpp"
#include "support/backends.hpp"

namespace lexrow::test {

/// Fixed-width words, back to back.
struct WordTable {
  std::vector<u8> bytes;
  u64 width;

  [[nodiscard]] u64 count() const { return bytes.size() / width; }
  u8* word(u64 i) { return &bytes[i * width]; }
};

using StringTable = std::vector<std::string>;

/// How a table and its outputs are laid out and sorted. The result must not depend on the layout.
struct Variant {
  bool descending = false;
  bool wide_indices = false;  ///< 64 bits in place of 32.
  u64 shift = 0;              ///< Bytes by which every buffer misses its alignment.
  u64 gap = 0;                ///< Bytes after each word: the rest of its stride, or a terminator.
  u64 first_offset = 0;       ///< Of strings.
};

/// Differs from the default in every way.
inline constexpr Variant awkward{
    .descending = true, .wide_indices = true, .shift = 3, .gap = 1, .first_offset = 5};

/// The sizes on both sides of each power of two from `2^first` to `2^last`.
std::vector<u64> sizes_around_powers(unsigned first, unsigned last);

class WordTest : public BackendTest {
 protected:
  static constexpr std::string_view every_byte{};

  u64 below(u64 limit) { return random_() % limit; }
  std::string random_string(u64 size, std::string_view alphabet);
  WordTable random_words(u64 count, u64 width, std::string_view alphabet);
  StringTable random_strings(u64 count, u64 longest, std::string_view alphabet);
  Variant random_variant();

  /// Each returns the order, once it is known to be that of `std::stable_sort`.
  std::vector<u64> check_argsort(const WordTable& table, const Variant& variant = {});
  std::vector<u64> check_argsort(const StringTable& table, const Variant& variant = {});

  void check_every_call(const WordTable& table, const Variant& variant = {});
  void check_every_call(const StringTable& table, const Variant& variant = {});

 private:
  void check_sort(const WordTable& table, const Variant& variant, const std::vector<u64>& order);
  void check_sort_offsets(const WordTable& table, const Variant& variant);

  std::mt19937_64 random_{2024};
};

}  // namespace lexrow::test
