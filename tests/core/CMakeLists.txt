lexrow_add_test(core machine_test.cpp sample_test.cpp scratch_test.cpp thread_pool_test.cpp)
