target_sources(lexrow PRIVATE sort_rows.cpp)
