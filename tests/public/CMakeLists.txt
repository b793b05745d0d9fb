# Not lexrow_add_test: like a user's program, it sees the public headers alone.
add_executable(test_public public_test.cpp)
target_link_libraries(test_public PRIVATE lexrow::lexrow GTest::gtest GTest::gtest_main)
target_compile_options(test_public PRIVATE -O0)
add_test(NAME public COMMAND test_public)
