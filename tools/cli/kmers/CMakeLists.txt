target_sources(lexrow_cli PRIVATE command.cpp results.cpp)
