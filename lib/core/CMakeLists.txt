target_sources(lexrow PRIVATE
  host_memory.cpp
  kmer_parts.cpp
  row_blocks.cpp
  scratch.cpp
  thread_pool.cpp)
