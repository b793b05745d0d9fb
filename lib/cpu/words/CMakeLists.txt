target_sources(lexrow PRIVATE alphabet.cpp bucket_sorter.cpp condense.cpp msd_radix.cpp shared_prefix.cpp sort_words.cpp)
