# lexrow_add_benchmark(NAME SOURCE...) builds bin/bench_NAME, which figures.py runs.
function(lexrow_add_benchmark name)
  add_executable(bench_${name} harness.cpp ${ARGN})
  lexrow_configure(bench_${name})
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(bench_${name} PRIVATE lexrow)
endfunction()

lexrow_add_benchmark(cpu cpu.cpp)
if(LEXROW_CUDA)
  lexrow_add_benchmark(gpu
    gpu/host.cpp
    gpu/main.cpp
    gpu/row_baselines.cu
    gpu/row_grid.cpp
    gpu/row_grid_data.cu
    gpu/rows.cu
    gpu/word_baselines.cu
    gpu/words.cu)
  target_link_libraries(bench_gpu PRIVATE CUDA::cudart_static)
endif()
