target_sources(lexrow PRIVATE
  counting.cpp
  full_sort.cpp
  item_sorter.cpp
  plan.cpp
  presorted.cpp
  shared_partition.cpp
  sort_rows.cpp
  top.cpp)

# The kernels are optimised in every build type, because they rely on inlining: see simd/vector.hpp.
function(lexrow_add_row_kernels set vector_bytes)
  add_library(lexrow_rows_${set} OBJECT simd/kernels.cpp simd/scan.cpp)
  lexrow_configure(lexrow_rows_${set})
  target_include_directories(lexrow_rows_${set} PRIVATE ${PROJECT_SOURCE_DIR}/lib/include)
  target_compile_definitions(lexrow_rows_${set} PRIVATE
    LEXROW_SET=${set} LEXROW_VECTOR_BYTES=${vector_bytes})
  target_compile_options(lexrow_rows_${set} PRIVATE -O3 ${ARGN})
  target_sources(lexrow PRIVATE $<TARGET_OBJECTS:lexrow_rows_${set}>)
endfunction()

lexrow_add_row_kernels(portable 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  lexrow_add_row_kernels(avx2 32 -march=x86-64-v3)
  lexrow_add_row_kernels(avx512 64 -march=x86-64-v4)
endif()
