target_sources(lexrow PRIVATE
  column_jobs.cpp
  footprint.cpp
  row_job.cpp
  word_job.cpp)
