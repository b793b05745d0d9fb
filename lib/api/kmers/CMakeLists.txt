target_sources(lexrow PRIVATE counter.cpp decode.cpp merge.cpp multipass.cpp records.cpp runs.cpp count_filter.cpp)
