target_sources(lexrow PRIVATE accumulator.cpp count.cpp)
