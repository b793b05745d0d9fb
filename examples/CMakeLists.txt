cmake_minimum_required(VERSION 3.22)
project(lexrow_examples CXX)

if(NOT TARGET lexrow::lexrow)
  find_package(lexrow 0.3 REQUIRED)
endif()

foreach(name IN ITEMS kmers lines ptr_array strings word_index)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE lexrow::lexrow)
endforeach()

if(TARGET lexrow::io)
  add_executable(example_kmer_file kmer_file.cpp)
  target_link_libraries(example_kmer_file PRIVATE lexrow::io)
endif()

# These allocate device memory themselves, so they need the toolkit's headers, though not nvcc.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  foreach(name IN ITEMS device_allocator device_rows)
    add_executable(example_${name} ${name}.cpp)
    target_link_libraries(example_${name} PRIVATE lexrow::lexrow CUDA::cudart_static)
  endforeach()
endif()
