target_sources(lexrow_cli PRIVATE command.cpp options.cpp)
