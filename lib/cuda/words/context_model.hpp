#pragma once

#include "cuda/words/alphabet.hpp"

namespace lexrow::cuda {

/// How likely each symbol is after the three bytes before it, going by a sample. It drives an
/// arithmetic code, which keeps the order of words and spends few bits on likely symbols. A key
/// then holds about 20 bytes of real text where an `Alphabet` holds 9, and keys spread evenly.
///
/// Every symbol keeps a share in every context, so a wrong guess only costs a tie.
struct ContextModel {
  static constexpr u32 symbols = 257;  ///< The end of the word is 0, and byte b is b + 1.
  static constexpr u32 pitch = 264;    ///< Whole sectors.

  /// A symbol's share of its context, in 65,536ths. Shares lie end to end in the symbols' order.
  struct alignas(4) Share {
    u16 begin;
    u16 end;
  };

  Buffer<Share> shares;  ///< A row for each context.
  u32 context_bits = 0;  ///< Contexts are hashed to this many bits.

  explicit operator bool() const { return shares.data() != nullptr; }
};

ContextModel learn_context_model(const Text& text, const WordList& words,
                                 const Workspace& workspace);

}  // namespace lexrow::cuda
