lexrow_add_test(kmers counter_test.cpp gpu_passes_test.cpp)
