target_sources(lexrow PRIVATE
  checks.cpp
  column_checks.cpp
  columns.cpp
  gather.cpp
  index.cpp
  kmers.cpp
  rows.cpp
  strings.cpp
  system.cpp
  words.cpp)

set_source_files_properties(system.cpp TARGET_DIRECTORY lexrow
  PROPERTIES COMPILE_DEFINITIONS LEXROW_VERSION="${PROJECT_VERSION}")
