// Finds the bucket of each item in a search tree of splitters that lies in shared memory, without
// branches (Sanders and Winkel, "Super scalar sample sort", 2004).
#pragma once

#include "cuda/sort/buckets.cuh"

namespace lexrow::cuda::sort {

/// The splitters of one level.
template <int Parts>
struct Splitters {
  const Splitter<Parts>* all;  ///< Those of the leaves.
  u32 step;                    ///< From one of this level's to the next.
  u32 ways;
  u32 depth;  ///< Of the tree.
  u32 seed;

  [[nodiscard]] __device__ Splitter<Parts> at(u32 group, u32 bucket) const {
    return all[(group * ways + bucket) * step];
  }
};

template <int Parts>
class Classifier {
  /// The top parts alone decide for nearly all narrow items, and cost far less to look up. The
  /// widest items are text, whose top parts seldom differ.
  static constexpr bool has_tops = Parts < 4;

 public:
  static constexpr u32 bytes_per_way = sizeof(Splitter<Parts>) + (has_tops ? 8 : 0);

  /// Every thread of the block must call. It ends with a barrier.
  __device__ Classifier(const Splitters<Parts>& splitters, u32 group, u8* shared)
      : splitters_(splitters),
        group_(group),
        nodes_(1U << splitters.depth),
        tops_(reinterpret_cast<u32*>(shared)),
        tree_(reinterpret_cast<Splitter<Parts>*>(shared + (has_tops ? 8 * nodes_ : 0))) {
    // Node n has the children 2 n and 2 n + 1. Below the last lie the tops of the upper bounds.
    bool tops_repeat = false;
    for (u32 bucket = threadIdx.x + 1; bucket <= nodes_; bucket += blockDim.x) {
      const bool real = bucket < splitters.ways;
      const auto splitter = real ? splitters.at(group, bucket) : Splitter<Parts>::last();
      const u32 node = (nodes_ + bucket) >> __ffs(bucket);
      if (bucket < nodes_) tree_[node] = splitter;
      if constexpr (has_tops) {
        if (bucket < nodes_) tops_[node] = top_part(splitter);
        tops_[nodes_ + bucket - 1] = top_part(splitter);
        tops_repeat |= real && top_part(splitters.at(group, bucket - 1)) == top_part(splitter);
      }
    }
    tries_tops_ = !__syncthreads_or(tops_repeat) && has_tops;
  }

  /// Item i is the one at `first + i * stride` in its source.
  template <int N>
  __device__ void operator()(const Item<Parts> (&items)[N], u32 first, u32 stride,
                             u32 (&buckets)[N]) const {
    if (tries_tops_) {
      descend(buckets, [&](int i, u32 node) { return tops_[node] < top_part(items[i]); });
#pragma unroll
      for (int i = 0; i < N; ++i) {
        if (tops_[buckets[i]] != top_part(items[i])) continue;
        const Splitter<Parts> item = salter()(items[i], first + i * stride);
#pragma unroll 1
        for (buckets[i] = 1; buckets[i] < nodes_;)
          buckets[i] += buckets[i] + (tree_[buckets[i]] < item);
      }
    } else {
      Splitter<Parts> salted[N];
      const auto salt = salter();
#pragma unroll
      for (int i = 0; i < N; ++i) salted[i] = salt(items[i], first + i * stride);
      descend(buckets, [&](int i, u32 node) { return tree_[node] < salted[i]; });
    }
#pragma unroll
    for (u32& bucket : buckets) bucket -= nodes_;
  }

 private:
  template <int P>
  __device__ static u32 top_part(const Item<P>& item) {
    return item.part[P - 1];
  }

  /// All items take each step together, so that their reads overlap.
  template <int N, class IsAbove>
  __device__ void descend(u32 (&nodes)[N], const IsAbove& is_above) const {
#pragma unroll
    for (u32& node : nodes) node = 1;
#pragma unroll 2
    for (u32 level = 0; level < splitters_.depth; ++level) {
#pragma unroll
      for (int i = 0; i < N; ++i) nodes[i] = 2 * nodes[i] + is_above(i, nodes[i]);
    }
  }

  /// Copies of a key that bounds the group are here by their earlier salts, so the new ones must
  /// fall into the same range.
  __device__ auto salter() const {
    if constexpr (Parts > 1) {
      return [](const Item<Parts>& item, u32 /*position*/) { return item; };
    } else {
      return [lower = splitters_.at(group_, 0), upper = splitters_.at(group_, splitters_.ways),
              seed = splitters_.seed](Item<1> item, u32 position) {
        const u32 key = item.part[0];
        const u32 lowest = key == top_part(lower) ? lower.part[0] : 0;
        const u32 highest = key == top_part(upper) ? upper.part[0] : ~0U;
        const u32 scrambled = (position ^ seed) * 0x9E3779B1;
        const u32 random = (scrambled ^ scrambled >> 15) * 0x85EBCA6B;
        return Item<2>{{lowest + __umulhi(random, highest - lowest), key}};
      };
    }
  }

  bool tries_tops_;
  const Splitters<Parts>& splitters_;
  u32 group_;
  u32 nodes_;
  u32* tops_;
  Splitter<Parts>* tree_;
};

}  // namespace lexrow::cuda::sort
