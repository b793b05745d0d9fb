target_sources(lexrow PRIVATE counter.cpp decode.cpp merge.cpp spill.cpp tally.cpp)
