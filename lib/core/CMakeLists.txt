target_sources(lexrow PRIVATE
  host_memory.cpp
  kmer_parts.cpp
  scratch.cpp
  thread_pool.cpp)
