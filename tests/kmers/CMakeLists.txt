lexrow_add_test(kmers condense_test.cpp counter_test.cpp gpu_passes_test.cpp)
