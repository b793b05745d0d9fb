find_package(GTest REQUIRED)

add_library(lexrow_test_support STATIC support/backends.cpp support/guarded_buffer.cpp)
lexrow_configure(lexrow_test_support)
target_include_directories(lexrow_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(lexrow_test_support PUBLIC lexrow GTest::gtest GTest::gtest_main)
if(LEXROW_CUDA)
  target_link_libraries(lexrow_test_support PUBLIC CUDA::cudart_static)
endif()

# lexrow_add_test(NAME SOURCE...) builds bin/test_NAME.
function(lexrow_add_test name)
  add_executable(test_${name} ${ARGN})
  lexrow_configure(test_${name})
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

# Released files of public/ never change, so later ones join its test from here.
add_subdirectory(public)
target_sources(test_public PRIVATE
  public/public_columns_test.cpp
  public/public_lines_test.cpp
  public/public_selection_test.cpp)
if(TARGET lexrow_io)
  target_sources(test_public PRIVATE public/public_io_test.cpp public/public_row_files_test.cpp)
  target_link_libraries(test_public PRIVATE lexrow::io)
  target_compile_definitions(test_public
    PRIVATE LEXROW_PUBLIC_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/public")
endif()

if(LEXROW_BUILD_CLI)
  add_subdirectory(cli)
  add_subdirectory(fuzz)
endif()
if(LEXROW_CUDA)
  add_subdirectory(cuda)
endif()
