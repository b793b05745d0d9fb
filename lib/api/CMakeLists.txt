target_sources(lexrow PRIVATE
  checks.cpp
  context.cpp
  cost_model.cpp
  rows.cpp
  system.cpp
  words.cpp)

add_subdirectory(fleet)
add_subdirectory(kmers)

set_source_files_properties(system.cpp TARGET_DIRECTORY lexrow
  PROPERTIES COMPILE_DEFINITIONS LEXROW_VERSION="${PROJECT_VERSION}")
