#include <utility>

#include "cuda/sort/msd_sort.cuh"
#include "cuda/words/word_leaves.cuh"

namespace lexrow::cuda {
namespace {

struct WordSink : WordOutputs {
  template <int Parts>
  __device__ void operator()(u32 slot, const block::Item<Parts>& item,
                             const block::Item<Parts>& before) const {
    const u64 bottom = pointers.detach(item.bottom());
    bool same = slot > 0 && bottom == pointers.detach(before.bottom());
#pragma unroll
    for (int p = 2; p < Parts; ++p) same &= item.part[p] == before.part[p];
    marks[slot] = mark_of(same, bottom);

    u32 place = slot;
    if (Parts == 4 && keys != nullptr) {
      keys[slot] = item.top();
      place = origin.place(slot, item.top());
    }
    order[place] = pointers.word(item.bottom());
  }
};

}  // namespace

template <int Parts>
void sort_word_leaves(sort::Leaves<Parts> leaves, const WordOutputs& outputs,
                      const Workspace& workspace) {
  sort::sort_leaves(std::move(leaves), WordSink{outputs}, workspace);
}

template void sort_word_leaves(sort::Leaves<2>, const WordOutputs&, const Workspace&);
template void sort_word_leaves(sort::Leaves<3>, const WordOutputs&, const Workspace&);
template void sort_word_leaves(sort::Leaves<4>, const WordOutputs&, const Workspace&);

}  // namespace lexrow::cuda
