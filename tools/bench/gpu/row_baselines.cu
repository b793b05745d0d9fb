#include <cmath>

#include <cub/block/block_radix_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/warp/warp_merge_sort.cuh>
#include <cub/warp/warp_store.cuh>

#include "bench/gpu/row_baselines.hpp"
#include "cuda/launch.cuh"

namespace lexrow::bench {
namespace {

constexpr int threads = 128;

template <class T, int Lanes, int Items>
__global__ void warp_merge_sort(const T* values, T* sorted, u64 rows, u32 columns) {
  using Sort = cub::WarpMergeSort<T, Items, Lanes>;
  using Store = cub::WarpStore<T, Items, cub::WARP_STORE_TRANSPOSE, Lanes>;
  __shared__ union {
    typename Sort::TempStorage sort;
    typename Store::TempStorage store;
  } storage[threads / Lanes];
  const u64 row = cuda::thread_index() / Lanes;
  if (row >= rows) return;
  auto& mine = storage[threadIdx.x / Lanes];
  T items[Items];
  cub::LoadDirectStriped<Lanes>(threadIdx.x % Lanes, values + row * columns, items, columns,
                                T{INFINITY});
  Sort sort(mine.sort);
  sort.Sort(items, ::cuda::std::less<T>{});
  __syncwarp(sort.get_member_mask());
  Store(mine.store).Store(sorted + row * columns, items, columns);
}

template <class T, int Items>
__global__ void block_radix_sort(const T* values, T* sorted) {
  const u64 first = u64{blockIdx.x} * threads * Items;
  T items[Items];
  cub::LoadDirectStriped<threads>(threadIdx.x, values + first, items);
  cub::BlockRadixSort<T, threads, Items, cub::NullType, 5>().SortBlockedToStriped(items);
  cub::StoreDirectStriped<threads>(threadIdx.x, sorted + first, items);
}

template <int Lanes, int Items, class T>
bool launch_warp_sort(const T* values, T* sorted, u64 rows, u32 columns) {
  cuda::launch(device(), warp_merge_sort<T, Lanes, Items>, cuda::grid_for(rows * Lanes, threads),
               values, sorted, rows, columns);
  return true;
}

}  // namespace

template <class T>
void sort_segmented(const T* values, T* sorted, u64 size, const u64* offsets, u64 segments) {
  cuda::run_cub(device(), [&](void* storage, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::SortKeys(storage, bytes, values, sorted, size, segments,
                                              offsets, offsets + 1);
  });
}

template void sort_segmented(const float*, float*, u64, const u64*, u64);
template void sort_segmented(const double*, double*, u64, const u64*, u64);

void sort_by_radix(const float* values, float* sorted, u32 size) {
  cuda::run_cub(device(), [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, values, sorted, size);
  });
}

bool sort_with_tuned_tile(const float* values, float* sorted, u64 rows, u32 columns) {
  if (columns == 100) return launch_warp_sort<8, 13>(values, sorted, rows, columns);
  if (columns == 1024) return launch_warp_sort<32, 33>(values, sorted, rows, columns);
  if (columns != 2048) return false;
  cuda::launch(device(), block_radix_sort<float, 16>, {rows, threads}, values, sorted);
  return true;
}

bool sort_with_tuned_tile(const double* values, double* sorted, u64 rows, u32 columns) {
  return columns == 200 && launch_warp_sort<16, 13>(values, sorted, rows, columns);
}

}  // namespace lexrow::bench
