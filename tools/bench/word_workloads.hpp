// The word workloads that the benchmarks and tests share. Every byte is a pure function of its
// place, so that a thread or a kernel can fill any part of a table.
#pragma once

#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "base/basics.hpp"

namespace lexrow::bench {

/// The finaliser of SplitMix64.
LEXROW_HOST_DEVICE constexpr u64 finalise(u64 x) {
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

LEXROW_HOST_DEVICE constexpr u64 mix(u64 a, u64 b) {
  return finalise((a + 1) * 0x9E3779B97F4A7C15 + b * 0xD1B54A32D192ED03);
}

struct WordWorkload {
  enum class Kind {
    letters,    ///< Random lower-case letters.
    dna,        ///< ACGT and a last NUL, drawn from a tenth as many distinct words.
    words,      ///< Zipf draws from a hundredth as many words of 2 to 15 letters, NUL-padded.
    prefix,     ///< One of 16 prefixes over 64% of the width, then random letters.
    staircase,  ///< One base word up to a uniformly random position, then random letters.
    equal,      ///< One word.
    random,     ///< Random bytes.
    uuids,      ///< 32 hexadecimal digits and 4 hyphens, NUL-padded.
    url,        ///< A scheme, Zipf draws of a host and two folders, and a random page, NUL-padded.
    utf8,       ///< 2 to 10 Zipf draws from 3,000 characters of 3 bytes, NUL-padded.
  };

  std::string_view name;
  Kind kind;
  u64 count;
  u64 width;

  [[nodiscard]] constexpr WordWorkload resized(u64 new_count, u64 new_width = 0) const {
    return {name, kind, new_count, new_width == 0 ? width : new_width};
  }

  /// Writes the `width` bytes of word `i`.
  LEXROW_HOST_DEVICE void write(u64 i, u8* word) const {
    const u64 draw = mix(i, ~u64{0});
    switch (kind) {
      case Kind::letters:
        return write_letters(draw, word, 0, width);
      case Kind::dna:
        return write_bases(draw % divide_up(count, 10), word);
      case Kind::words:
        return write_padded(zipf(draw, divide_up(count, 100)), word);
      case Kind::prefix:
        return write_spliced(draw % 16, width * 16 / 25, draw, word);
      case Kind::staircase:
        return write_spliced(0, draw % width, draw, word);
      case Kind::equal:
        return write_letters(0, word, 0, width);
      case Kind::random:
        return write_each(word, [=](u64 j) -> u8 { return mix(draw, j); });
      case Kind::uuids:
        return write_each(word, [=](u64 j) { return uuid_byte(draw, j); });
      case Kind::url:
        return write_each(word, Url(i));
      case Kind::utf8:
        return write_each(word, [=](u64 j) { return utf8_byte(i, j); });
    }
  }

  [[nodiscard]] std::vector<u8> generate() const {
    std::vector<u8> table(count * width);
    for (u64 i = 0; i < count; ++i) write(i, &table[i * width]);
    return table;
  }

 private:
  template <class Byte>
  LEXROW_HOST_DEVICE void write_each(u8* word, const Byte& byte) const {
    for (u64 j = 0; j < width; ++j) word[j] = byte(j);
  }

  LEXROW_HOST_DEVICE static u8 letter(u64 id, u64 j) {
    return 'a' + ((mix(id, j) >> 32) * 26 >> 32);
  }

  LEXROW_HOST_DEVICE static void write_letters(u64 id, u8* word, u64 begin, u64 end) {
    for (u64 j = begin; j < end; ++j) word[j] = letter(id, j);
  }

  LEXROW_HOST_DEVICE void write_bases(u64 id, u8* word) const {
    for (u64 j = 0; j + 1 < width; ++j) word[j] = "ACGT"[mix(id, j) >> 62];
    word[width - 1] = 0;
  }

  LEXROW_HOST_DEVICE void write_padded(u64 id, u8* word) const {
    const u64 length = 2 + mix(id, ~u64{1}) % 14;
    write_each(word, [=](u64 j) -> u8 { return j < length ? letter(id, j) : 0; });
  }

  LEXROW_HOST_DEVICE static u8 uuid_byte(u64 id, u64 j) {
    if (j == 8 || j == 13 || j == 18 || j == 23) return '-';
    return j < 36 ? "0123456789abcdef"[mix(id, j) >> 60] : 0;
  }

  LEXROW_HOST_DEVICE static u64 scramble(u64 x) { return finalise(x + 0x9E3779B97F4A7C15); }

  /// A rank below `ranks` whose logarithm is uniform.
  LEXROW_HOST_DEVICE static u64 log_uniform(u64 draw, double ranks) {
    return static_cast<u64>(exp(static_cast<double>(draw >> 11) * 0x1p-53 * log(ranks)));
  }

  struct Url {
    u64 ids[4]{};  ///< Of the host, the folders and the page.
    u64 ends[4]{};

    LEXROW_HOST_DEVICE explicit Url(u64 i) {
      const u64 draw = scramble(i * 7 + 1);
      const u64 first = log_uniform(scramble(draw), 100);
      const u64 second = log_uniform(scramble(draw + 1), 1000);
      ids[0] = log_uniform(draw, 1e5);
      ids[1] = first + 77;
      ids[2] = second + 777;
      ids[3] = i + 1000;
      ends[0] = 20 + scramble(ids[0]) % 14;
      ends[1] = ends[0] + 5 + scramble(first) % 10;
      ends[2] = ends[1] + 5 + scramble(second) % 14;
      ends[3] = ends[2] + 6 + draw % 24;
    }

    LEXROW_HOST_DEVICE u8 operator()(u64 j) const {
      if (j < 12) return "https://www."[j];
      for (u32 part = 0; part < 4; ++part) {
        if (j < ends[part]) return 'a' + scramble(scramble(ids[part]) + j) % 26;
        if (j == ends[part] && part < 3) return '/';
      }
      return 0;
    }
  };

  LEXROW_HOST_DEVICE static u8 utf8_byte(u64 i, u64 j) {
    const u64 draw = scramble(i * 7 + 1);
    if (j >= 6 + 3 * (draw % 9)) return 0;
    const u64 sign = log_uniform(scramble(draw + j / 3), 3000);
    return j % 3 == 0 ? 0xE4 + scramble(sign) % 6 : 0x80 + scramble(sign + j % 3 * 9999) % 64;
  }

  LEXROW_HOST_DEVICE void write_spliced(u64 head, u64 length, u64 tail, u8* word) const {
    write_letters(head, word, 0, length);
    write_letters(tail, word, length, width);
  }

  /// A rank from 1 to `ranks`, with a chance in proportion to 1 / rank. It picks an octave, then a
  /// rank inside it, and rejects the surplus: integers alone, so host and device agree.
  LEXROW_HOST_DEVICE static u64 zipf(u64 draw, u64 ranks) {
    u64 octaves = 0;
    while (ranks >> octaves != 0) ++octaves;
    for (;; draw = mix(draw, 0)) {
      const u64 first = u64{1} << mix(draw, 1) % octaves;
      const u64 rank = first + mix(draw, 2) % first;
      if (rank <= ranks && mix(draw, 3) % rank < first) return rank;
    }
  }
};

/// At the sizes that the GPU sorts.
inline constexpr std::array<WordWorkload, 11> word_workloads{{
    {"seed", WordWorkload::Kind::letters, 10'000, 400},
    {"letters", WordWorkload::Kind::letters, 100'000'000, 32},
    {"dna", WordWorkload::Kind::dna, 100'000'000, 32},
    {"words", WordWorkload::Kind::words, 100'000'000, 32},
    {"prefix", WordWorkload::Kind::prefix, 10'000'000, 400},
    {"staircase", WordWorkload::Kind::staircase, 10'000'000, 400},
    {"equal", WordWorkload::Kind::equal, 10'000'000, 400},
    {"random", WordWorkload::Kind::random, 100'000'000, 8},
    {"uuids", WordWorkload::Kind::uuids, 100'000'000, 40},
    {"url", WordWorkload::Kind::url, 50'000'000, 96},
    {"utf8", WordWorkload::Kind::utf8, 100'000'000, 32},
}};

}  // namespace lexrow::bench
