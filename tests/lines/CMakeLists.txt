lexrow_add_test(lines line_sorter_test.cpp)
