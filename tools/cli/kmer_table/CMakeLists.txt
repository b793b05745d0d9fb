target_sources(lexrow_cli PRIVATE command.cpp reports.cpp request.cpp)
