# Sets up the compilers and defines lexrow_configure(), which every target goes through.

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

option(LEXROW_WERROR "Treat warnings as errors" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "lexrow needs GCC 11 or later, but this is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake)
if(LEXROW_CUDA)
  enable_language(CUDA)
  find_package(CUDAToolkit ${lexrow_oldest_cuda} REQUIRED)
endif()

find_package(Threads REQUIRED)

function(lexrow_configure target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 20 CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${LEXROW_CUDA}>:LEXROW_WITH_CUDA>)
  # CMake's own CUDA_STANDARD 20 does nothing before version 3.25.2.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;--expt-relaxed-constexpr;--extended-lambda>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
  # A parent project that sets no build type would otherwise get an unoptimised sort.
  target_compile_options(${target} PRIVATE $<$<CONFIG:>:-O3>)
  if(LEXROW_WERROR)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Werror>")
  endif()
endfunction()
