#include <utility>

#include "cuda/words/alphabet.cuh"
#include "cuda/words/short_words.hpp"
#include "cuda/words/small_keys.hpp"
#include "cuda/words/tuning.hpp"

namespace lexrow::cuda {
namespace {

template <class Key>
void sort_as_integers(const Text& text, const WordList& words, u32* order,
                      const Workspace& workspace) {
  const u32 width = text.table.width;
  SmallKeys<Key> pairs(workspace.take<Key>(words.count), 8 * width, order, workspace);
  Key* const keys = pairs.keys();
  u32* const pointers = pairs.pointers();
  for_each(workspace, words.count, [=] __device__(u64 i) {
    const u8* bytes = text[words[i]].bytes;
    Key key = 0;
#pragma unroll
    for (u32 at = 0; at < sizeof(Key); ++at) {
      if (at < width) key = key << 8 | __ldg(bytes + at);
    }
    keys[i] = key;
    pointers[i] = words[i];
  });
  std::move(pairs).sort(workspace);
}

/// With the one that says whether a key is complete.
u32 key_bits(const Survey& survey) { return survey.shape ? survey.shape->bits + 1 : ~0U; }

}  // namespace

bool are_short(const Text& text, const WordList& words) {
  const u64 width = text.table.width;
  return text.table.fixed_width() && width <= tuning::longest_integer_word &&
         words.count > tuning::least_short_per_byte * width &&
         (width <= 2 || words.count <= tuning::most_unsurveyed_short);
}

bool are_short(const Text& text, const WordList& words, const Survey& survey) {
  return text.table.fixed_width() && text.table.width <= sizeof(u32) &&
         words.count <= tuning::most_surveyed_short && !has_small_keys(survey);
}

void radix_sort_short_words(const Text& text, const WordList& words, u32* order,
                            const Workspace& workspace) {
  const u64 width = text.table.width;
  const auto sort = width <= 2   ? sort_as_integers<u16>
                    : width <= 4 ? sort_as_integers<u32>
                                 : sort_as_integers<u64>;
  sort(text, words, order, workspace);
}

bool has_small_keys(const Survey& survey) {
  return survey.parts == fewest_parts && key_bits(survey) <= 16;
}

Buffer<Mark> radix_sort_first_keys(const Text& text, const WordList& words, const Survey& survey,
                                   u32* order, const Workspace& workspace) {
  SmallKeys<u16> pairs(workspace.take<u16>(words.count), key_bits(survey), order, workspace);
  const Pointers layout(text, words);
  const Alphabet* const alphabet = &survey.alphabets[most_parts - fewest_parts];
  for_each(workspace, words.count,
           [=, keys = pairs.keys(), pointers = pairs.pointers()] __device__(u64 i) {
             const auto item = FirstKeys<fewest_parts>{text, layout, *alphabet}(words[i]);
             keys[i] = layout.detach(item.bottom());
             pointers[i] = words[i];
           });
  const Buffer<u16> sorted = std::move(pairs).sort(workspace);
  Buffer<Mark> marks = room_for_marks(words.count, workspace);
  for_each(workspace, words.count, [keys = sorted.data(), to = marks.data()] __device__(u64 i) {
    to[i] = mark_of(i > 0 && keys[i] == keys[i - 1], keys[i]);
  });
  return marks;
}

}  // namespace lexrow::cuda
