target_sources(lexrow_io_objects PRIVATE packer.cpp sort_files.cpp)
