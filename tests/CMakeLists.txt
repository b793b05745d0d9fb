find_package(GTest REQUIRED)

add_library(lexrow_test_support STATIC support/backends.cpp support/guarded_buffer.cpp)
lexrow_configure(lexrow_test_support)
target_include_directories(lexrow_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lexrow_test_support PUBLIC lexrow GTest::gtest GTest::gtest_main)
if(LEXROW_CUDA)
  target_compile_definitions(lexrow_test_support PUBLIC LEXROW_WITH_CUDA)
  target_link_libraries(lexrow_test_support PUBLIC CUDA::cudart_static)
endif()

# lexrow_add_test(NAME SOURCE...) builds bin/test_NAME.
function(lexrow_add_test name)
  add_executable(test_${name} ${ARGN})
  lexrow_configure(test_${name})
  target_link_libraries(test_${name} PRIVATE lexrow_test_support)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(core)
add_subdirectory(words)
add_subdirectory(rows)
add_subdirectory(kmers)
add_subdirectory(sequences)
