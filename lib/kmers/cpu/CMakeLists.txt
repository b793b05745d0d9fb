target_sources(lexrow PRIVATE
  accumulator.cpp
  count.cpp
  packed_reads.cpp
  scanner.cpp)
