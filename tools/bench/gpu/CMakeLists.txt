lexrow_add_benchmark(gpu
  harness.cpp
  host.cpp
  row_baselines.cu
  row_grid.cpp
  row_grid_data.cu
  rows.cu
  word_baselines.cu
  words.cu)
target_link_libraries(bench_gpu PRIVATE CUDA::cudart_static)
