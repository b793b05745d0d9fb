target_sources(lexrow PRIVATE small_sort.cpp)
