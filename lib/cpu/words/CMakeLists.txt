target_sources(lexrow PRIVATE alphabet.cpp bucket_sorter.cpp condense.cpp order.cpp sort_words.cpp)
