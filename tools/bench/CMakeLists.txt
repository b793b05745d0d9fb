find_package(benchmark REQUIRED)

# lexrow_add_benchmark(NAME SOURCE...) builds bin/bench_NAME.
function(lexrow_add_benchmark name)
  add_executable(bench_${name} ${ARGN})
  lexrow_configure(bench_${name})
  target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tools)
  target_link_libraries(bench_${name} PRIVATE lexrow benchmark::benchmark)
endfunction()

add_subdirectory(cpu_words)
lexrow_add_benchmark(cpu_index cpu_index.cpp)
lexrow_add_benchmark(cpu_rows cpu_rows.cpp)
if(LEXROW_CUDA)
  add_subdirectory(gpu)
endif()
