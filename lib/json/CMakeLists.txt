target_sources(lexrow PRIVATE paths.cpp scanner.cpp text.cpp)
