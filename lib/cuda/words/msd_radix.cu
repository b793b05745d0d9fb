#include <algorithm>
#include <utility>

#include "cuda/sort/msd_sort.cuh"
#include "cuda/words/alphabet.cuh"
#include "cuda/words/msd_radix.hpp"
#include "cuda/words/word_leaves.cuh"

namespace lexrow::cuda {
namespace {

/// The source that packs aligned words of one width as the first partition reads them. Items hold
/// their pointers, so the words can be read in any order.
template <int Parts>
struct AlignedWords {
  static constexpr int parts = Parts;
  Text text;
  Pointers pointers;
  const Alphabet* alphabet;
  Alphabet::Shape shape;  ///< As a parameter, it takes neither loads nor registers.
  u32 inner_words;        ///< Those whose vectors all lie within the table.

  [[nodiscard]] u32 table_bytes() const { return shape.table_bytes(); }

  __device__ void prefetch(u32 i) const {
    cuda::prefetch(text.table.bytes + i * text.table.stride);
  }

  __device__ auto open(uint4* shared) const {
    const FirstKeys<Parts> keys{text, pointers, *alphabet, shape,
                                share_digits(*alphabet, shape, shared)};
    return [this, keys](u32 i) {
      if (i >= inner_words) return (*this)(i);
      const jobs::Word word{text.table.bytes + i * text.table.stride, text.table.width};
      return keys.item(word, i, [&](u32 at) {
        return load_aligned(text, word.bytes + at, 4 * shape.quads - at);
      });
    };
  }

  __device__ __noinline__ block::Item<Parts> operator()(u32 i) const {
    return FirstKeys<Parts>{text, pointers, *alphabet}(i);
  }
};

constexpr u32 packing_threads = 512;
constexpr u32 packing_blocks = resident_blocks(packing_threads, 3);

template <int Parts>
__global__ __launch_bounds__(packing_threads, packing_blocks) void pack_words(
    const __grid_constant__ Text text, WordList words, const __grid_constant__ Pointers pointers,
    const Alphabet* alphabet, block::Item<Parts>* items) {
  extern __shared__ uint4 shared[];
  __shared__ Alphabet::Shape shape;
  copy_together(&shape, &alphabet->shape, sizeof(shape));
  const FirstKeys<Parts> keys{text, pointers, *alphabet, shape,
                              share_digits(*alphabet, alphabet->shape, shared)};
  for (u64 i = thread_index(); i < words.count; i += u64{gridDim.x} * packing_threads) {
    items[i] = keys(words.list != nullptr ? words.list[i] : i);
  }
}

template <int Parts>
sort::Leaves<Parts> partition_words(const Text& text, const WordList& words, const Survey& survey,
                                    const Pointers& pointers, const Workspace& workspace) {
  const Alphabet* const alphabet = &survey.alphabets[most_parts - Parts];
  const sort::Budget budget{static_cast<u64>(words.count * tuning::item_bytes_per_word), true};
  const u32 table_bytes = survey.shape ? survey.shape->table_bytes() : sizeof(Alphabet::digits);
  if (survey.shape && words.count >= tuning::least_packed_in_partition && words.list == nullptr &&
      text.alignment >= 4 && text.table.stride > 0 &&
      sort::partition_bytes<Parts> + table_bytes <= workspace.shared_bytes) {
    const u32 inner_words = words.count - divide_up(vector_size, text.table.stride);
    const AlignedWords<Parts> source{text, pointers, alphabet, *survey.shape, inner_words};
    return sort::partition(source, words.count, budget, workspace);
  }
  auto items = workspace.take<block::Item<Parts>>(words.count);
  // Each block copies the digits first, so it takes up to 16 words a thread.
  const u64 blocks = divide_up(words.count, packing_threads);
  launch(workspace, pack_words<Parts>,
         {std::min(blocks, std::max<u64>(blocks / 16, tuning::filling_blocks)), packing_threads,
          table_bytes},
         text, words, pointers, alphabet, items.data());
  return sort::partition_stored(std::move(items), budget, workspace);
}

template <int Parts>
Buffer<Mark> sort_items(const Text& text, const WordList& words, const Survey& survey, u32* order,
                        const Workspace& workspace) {
  Pointers pointers(text, words);
  if (survey.shape) pointers.close_up(Parts, survey.shape->bits);
  auto leaves = partition_words<Parts>(text, words, survey, pointers, workspace);
  Buffer<Mark> marks = room_for_marks(words.count, workspace);
  sort_word_leaves(std::move(leaves), {pointers, {}, order, marks.data()}, workspace);
  return marks;
}

}  // namespace

Buffer<Mark> sort_first_keys(const Text& text, const WordList& words, const Survey& survey,
                             u32* order, const Workspace& workspace) {
  const auto sort = survey.parts == 2   ? sort_items<2>
                    : survey.parts == 3 ? sort_items<3>
                                        : sort_items<4>;
  return sort(text, words, survey, order, workspace);
}

LargeTies tie_all(const WordList& words, u32* order, const Workspace& workspace) {
  LargeTies ties{workspace.take<LargeTie>(1), 1, words.count};
  for_each(workspace, words.count, [=, tie = ties.list.data()] __device__(u64 i) {
    order[i] = words[i];
    if (i == 0) *tie = {.size = words.count, .pivot = words.count / 2};
  });
  return ties;
}

}  // namespace lexrow::cuda
