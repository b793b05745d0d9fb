target_sources(lexrow PRIVATE
  collation.cpp
  columns.cpp
  counts.cpp
  date_text.cpp
  dates.cpp
  encoder.cpp
  key.cpp
  members.cpp
  numbers.cpp
  text.cpp
  values.cpp
  versions.cpp)
