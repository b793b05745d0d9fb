target_sources(lexrow PRIVATE
  count_filter.cpp
  counter.cpp
  decode.cpp
  merge.cpp
  multipass.cpp
  packed_block.cpp
  parts.cpp
  records.cpp
  runs.cpp)

add_subdirectory(cpu)
