# Not lexrow_add_test: like a user's program, it sees the public headers alone.
add_executable(test_public
  public_columns_test.cpp
  public_index_test.cpp
  public_lines_test.cpp
  public_selection_test.cpp
  public_test.cpp)
target_link_libraries(test_public PRIVATE lexrow::lexrow GTest::gtest GTest::gtest_main)
target_compile_options(test_public PRIVATE -O0)
if(TARGET lexrow_io)
  target_sources(test_public PRIVATE public_io_test.cpp public_screening_test.cpp public_row_files_test.cpp)
  target_link_libraries(test_public PRIVATE lexrow::io)
  target_compile_definitions(test_public PRIVATE LEXROW_PUBLIC_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
endif()
add_test(NAME public COMMAND test_public)
