target_sources(lexrow PRIVATE fleet.cpp kmers.cpp rows.cpp words.cpp)
