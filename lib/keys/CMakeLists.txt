target_sources(lexrow PRIVATE
  collation.cpp
  columns.cpp
  encoder.cpp
  key.cpp
  numbers.cpp
  text.cpp
  versions.cpp)
