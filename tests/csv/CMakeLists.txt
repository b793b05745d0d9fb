lexrow_add_test(csv number_test.cpp reader_test.cpp)
