target_sources(lexrow PRIVATE
  engine.cpp
  instruction_set.cpp)

add_subdirectory(radix)
add_subdirectory(words)
add_subdirectory(kmers)
add_subdirectory(rows)
