target_sources(lexrow PRIVATE fleet.cpp rows.cpp words.cpp)
