target_sources(lexrow PRIVATE
  checks.cpp
  context.cpp
  rows.cpp
  system.cpp
  words.cpp)

add_subdirectory(kmers)

set_source_files_properties(system.cpp TARGET_DIRECTORY lexrow
  PROPERTIES COMPILE_DEFINITIONS LEXROW_VERSION="${PROJECT_VERSION}")
