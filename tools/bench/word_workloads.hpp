// The word workloads that the benchmarks and tests share. Every byte is a pure function of its
// place, so that a thread or a kernel can fill any part of a table and get the same words.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/basics.hpp"

namespace lexrow::bench {

/// The finaliser of SplitMix64, over two inputs.
LEXROW_HOST_DEVICE constexpr u64 mix(u64 a, u64 b) {
  u64 x = (a + 1) * 0x9E3779B97F4A7C15 + b * 0xD1B54A32D192ED03;
  x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
  x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
  return x ^ (x >> 31);
}

struct WordWorkload {
  enum class Kind {
    letters,    ///< Random lower-case letters.
    dna,        ///< ACGT and a last NUL, drawn from a tenth as many distinct words.
    words,      ///< Zipf draws from a hundredth as many words of 2 to 15 letters, NUL-padded.
    prefix,     ///< One of 16 prefixes over 64% of the width, then random letters.
    staircase,  ///< One base word up to a uniformly random position, then random letters.
    equal,      ///< One word.
    urls,       ///< Zipf draws of a host and a folder, then a random page, NUL-padded.
    chinese,    ///< Zipf draws from 3,500 characters of 3 bytes in UTF-8, NUL-padded.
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
        return write_padded(zipf(draw, divide_up(count, 100)), {word, word + width});
      case Kind::prefix:
        return write_spliced(draw % 16, width * 16 / 25, draw, word);
      case Kind::staircase:
        return write_spliced(0, draw % width, draw, word);
      case Kind::equal:
        return write_letters(0, word, 0, width);
      case Kind::urls:
        return write_url(draw, {word, word + width});
      case Kind::chinese:
        return write_characters(draw, {word, word + width});
    }
  }

  [[nodiscard]] std::vector<u8> generate() const {
    std::vector<u8> table(count * width);
    for (u64 i = 0; i < count; ++i) write(i, &table[i * width]);
    return table;
  }

 private:
  /// Fills a word from its start, and drops what does not fit.
  struct Writer {
    u8* next;
    u8* end;

    LEXROW_HOST_DEVICE void put(u8 byte) {
      if (next != end) *next++ = byte;
    }
    LEXROW_HOST_DEVICE void put_text(const char* text) {
      while (*text != 0) put(*text++);
    }
    LEXROW_HOST_DEVICE void put_name(u64 id, u64 shortest, u64 longest) {
      const u64 length = shortest + mix(id, ~u64{1}) % (longest - shortest + 1);
      for (u64 j = 0; j < length; ++j) put(letter(id, j));
    }
    LEXROW_HOST_DEVICE void pad() {
      while (next != end) put(0);
    }
  };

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

  LEXROW_HOST_DEVICE static void write_padded(u64 id, Writer word) {
    word.put_name(id, 2, 15);
    word.pad();
  }

  LEXROW_HOST_DEVICE static void write_url(u64 draw, Writer word) {
    word.put_text("https://www.");
    word.put_name(zipf(draw, 100'000), 5, 16);
    word.put_text(".com/");
    word.put_name(~zipf(draw + 1, 1000), 4, 12);
    word.put('/');
    word.put_name(draw, 8, 24);
    word.put_text(".html");
    word.pad();
  }

  LEXROW_HOST_DEVICE static void write_characters(u64 draw, Writer word) {
    while (word.end - word.next >= 3) {
      const u64 code_point = 0x4E00 + mix(zipf(draw++, 3500), 0) % 0x5200;
      word.put(0xE0 | code_point >> 12);
      word.put(0x80 | (code_point >> 6 & 63));
      word.put(0x80 | (code_point & 63));
    }
    word.pad();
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
inline constexpr std::array<WordWorkload, 9> word_workloads{{
    {"seed", WordWorkload::Kind::letters, 10'000, 400},
    {"letters", WordWorkload::Kind::letters, 100'000'000, 32},
    {"dna", WordWorkload::Kind::dna, 100'000'000, 32},
    {"words", WordWorkload::Kind::words, 100'000'000, 32},
    {"prefix", WordWorkload::Kind::prefix, 10'000'000, 400},
    {"staircase", WordWorkload::Kind::staircase, 10'000'000, 400},
    {"equal", WordWorkload::Kind::equal, 10'000'000, 400},
    {"urls", WordWorkload::Kind::urls, 50'000'000, 96},
    {"chinese", WordWorkload::Kind::chinese, 100'000'000, 32},
}};

}  // namespace lexrow::bench
