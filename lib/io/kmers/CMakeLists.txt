target_sources(lexrow_io_objects PRIVATE
  filter.cpp
  hits.cpp
  kmer_table.cpp
  matrix.cpp
  open.cpp
  query.cpp
  stream.cpp
  text_reader.cpp
  text_writer.cpp)
