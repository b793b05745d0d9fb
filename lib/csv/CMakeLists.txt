target_sources(lexrow PRIVATE guess.cpp number.cpp reader.cpp split.cpp unit.cpp)
