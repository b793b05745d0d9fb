lexrow_add_test(kmers counter_test.cpp multipass_test.cpp)
