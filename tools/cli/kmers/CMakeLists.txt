target_sources(lexrow_cli PRIVATE command.cpp read.cpp write.cpp)
target_link_libraries(lexrow_cli PRIVATE lexrow_sequences)
