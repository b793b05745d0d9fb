target_sources(lexrow PRIVATE bucket_sorter.cpp order.cpp sort_words.cpp)
