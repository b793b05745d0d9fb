target_sources(lexrow PRIVATE
  columns.cpp
  engine.cpp
  gather.cpp
  instruction_set.cpp
  look_up.cpp
  offsets.cpp)

add_subdirectory(radix)
add_subdirectory(words)
add_subdirectory(rows)
