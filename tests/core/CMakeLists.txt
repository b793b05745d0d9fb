lexrow_add_test(core scratch_test.cpp thread_pool_test.cpp)
