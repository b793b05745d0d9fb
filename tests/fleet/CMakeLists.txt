lexrow_add_test(fleet fleet_test.cpp)
