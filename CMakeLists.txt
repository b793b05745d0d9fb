cmake_minimum_required(VERSION 3.22)
project(lexrow VERSION 0.3.0 LANGUAGES CXX
        DESCRIPTION "Sorts string tables, matrix rows and k-mers on the GPU and the CPU")

include(cmake/Toolchain.cmake)

option(LEXROW_BUILD_CLI "Build the lexrow command" ${PROJECT_IS_TOP_LEVEL})
option(LEXROW_BUILD_IO "Build lexrow::io, which needs the codecs' headers" ${LEXROW_BUILD_CLI})
option(LEXROW_BUILD_PYTHON "Build the Python package" OFF)
option(LEXROW_BUILD_TESTS "Build the tests" OFF)
option(LEXROW_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(LEXROW_INSTALL "Add the install and packaging rules" ${PROJECT_IS_TOP_LEVEL})

add_subdirectory(lib)
add_subdirectory(tools)
if(LEXROW_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
endif()
if(LEXROW_INSTALL)
  include(cmake/Install.cmake)
endif()
