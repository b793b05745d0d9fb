lexrow_add_test(cuda devices_test.cpp large_test.cpp proxy_sort_test.cpp streams_test.cpp word_plans_test.cpp)
