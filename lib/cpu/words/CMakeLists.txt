target_sources(lexrow PRIVATE sort_words.cpp)
