target_sources(lexrow PRIVATE
  column_job.cpp
  footprint.cpp
  row_job.cpp
  word_job.cpp)
