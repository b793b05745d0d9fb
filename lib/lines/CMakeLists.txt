target_sources(lexrow PRIVATE
  api.cpp
  check.cpp
  conflicts.cpp
  distinct_lines.cpp
  heading.cpp
  job.cpp
  merge.cpp
  order.cpp
  sieve.cpp
  sorter.cpp
  table.cpp
  writer.cpp)
