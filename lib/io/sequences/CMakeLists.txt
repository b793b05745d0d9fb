target_sources(lexrow_io_objects PRIVATE
  feeder.cpp mates.cpp parser.cpp parser_branches.cpp reader.cpp records.cpp source.cpp)
