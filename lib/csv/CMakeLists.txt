target_sources(lexrow PRIVATE number.cpp reader.cpp split.cpp)
