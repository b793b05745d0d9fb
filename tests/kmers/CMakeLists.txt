lexrow_add_test(kmers counter_test.cpp)
