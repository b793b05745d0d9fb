target_sources(lexrow_io_objects PRIVATE
  hit_counter.cpp
  import.cpp
  kff_blocks.cpp
  kff_reader.cpp
  kff_writer.cpp
  kmer_table.cpp
  letters.cpp
  lookup.cpp
  screening.cpp
  table.cpp
  text_table.cpp
  writer.cpp)
