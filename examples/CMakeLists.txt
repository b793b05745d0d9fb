cmake_minimum_required(VERSION 3.22)
project(lexrow_examples CXX)

if(NOT TARGET lexrow::lexrow)
  find_package(lexrow 0.1 REQUIRED)
endif()

add_executable(example_ptr_array ptr_array.cpp)
target_link_libraries(example_ptr_array PRIVATE lexrow::lexrow)

add_executable(example_kmers kmers.cpp)
target_link_libraries(example_kmers PRIVATE lexrow::lexrow)

# This one allocates device memory itself, so it needs the toolkit's headers, though not nvcc.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND)
  add_executable(example_device_rows device_rows.cpp)
  target_link_libraries(example_device_rows PRIVATE lexrow::lexrow CUDA::cudart_static)
endif()
