target_sources(lexrow PRIVATE
  column_jobs.cpp
  failure.cpp
  file.cpp
  footprint.cpp
  host_memory.cpp
  kmer_parts.cpp
  machine.cpp
  packed_block.cpp
  row_job.cpp
  scratch.cpp
  stream.cpp
  thread_pool.cpp
  word_job.cpp)
