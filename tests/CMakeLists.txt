find_package(GTest REQUIRED)

if(LEXROW_UNITY)
  set(CMAKE_UNITY_BUILD ON)
endif()
add_compile_options(-O1)  # More takes longer to compile than it saves.

add_library(lexrow_test_support STATIC support/backends.cpp support/guarded_buffer.cpp)
lexrow_configure(lexrow_test_support)
lexrow_precompile(lexrow_test_support gtest/gtest.h)
target_include_directories(lexrow_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lexrow_test_support PUBLIC lexrow GTest::gtest GTest::gtest_main)
if(LEXROW_CUDA)
  target_link_libraries(lexrow_test_support PUBLIC CUDA::cudart_static)
endif()

# lexrow_add_test(NAME SOURCE...) builds bin/test_NAME.
function(lexrow_add_test name)
  add_executable(test_${name} ${ARGN})
  lexrow_configure(test_${name})
  lexrow_reuse_precompiled(lexrow_test_support test_${name})
  target_link_libraries(test_${name} PRIVATE lexrow_test_support)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(base)
add_subdirectory(csv)
add_subdirectory(words)
add_subdirectory(rows)
add_subdirectory(columns)
add_subdirectory(kmers)
add_subdirectory(lines)
add_subdirectory(sequences)
add_subdirectory(fleet)
add_subdirectory(faults)
add_subdirectory(public)

# These reach lexrow through its compiled library, so UBSan would check only their oracles.
foreach(name columns faults public rows words)
  target_compile_options(test_${name} PRIVATE -fno-sanitize=undefined)
endforeach()

if(LEXROW_BUILD_CLI AND LEXROW_WERROR)  # They are compiled only for the warnings and the lint.
  add_subdirectory(cli)
  add_subdirectory(fuzz)
endif()
if(LEXROW_CUDA)
  add_subdirectory(cuda)
endif()
