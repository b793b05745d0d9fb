target_sources(lexrow PRIVATE
  host_memory.cpp
  scratch.cpp
  thread_pool.cpp)
