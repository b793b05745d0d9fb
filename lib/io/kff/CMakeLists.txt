target_sources(lexrow_io_objects PRIVATE blocks.cpp reader.cpp writer.cpp)
