// Words with so little to tell them apart that they take a few radix passes: those of a few bytes,
// which are their own keys, and those whose alphabet gives keys of up to 16 bits.
#pragma once

#include "cuda/words/survey.hpp"
#include "cuda/words/ties.hpp"

namespace lexrow::cuda {

/// Whether the words are best sorted as integers, before a survey or after one.
bool are_short(const Text& text, const WordList& words);
bool are_short(const Text& text, const WordList& words, const Survey& survey);

void radix_sort_short_words(const Text& text, const WordList& words, u32* order,
                            const Workspace& workspace);

bool has_small_keys(const Survey& survey);

/// Writes `order`, and returns its marks.
Buffer<Mark> radix_sort_first_keys(const Text& text, const WordList& words, const Survey& survey,
                                   u32* order, const Workspace& workspace);

}  // namespace lexrow::cuda
