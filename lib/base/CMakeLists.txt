target_sources(lexrow PRIVATE
  failure.cpp
  file.cpp
  host_memory.cpp
  machine.cpp
  scratch.cpp
  stream.cpp
  thread_pool.cpp)
