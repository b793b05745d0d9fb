lexrow_add_test(base machine_test.cpp sample_test.cpp scratch_test.cpp thread_pool_test.cpp)
