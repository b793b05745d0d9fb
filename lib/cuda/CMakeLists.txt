target_sources(lexrow PRIVATE not_built.cpp)
