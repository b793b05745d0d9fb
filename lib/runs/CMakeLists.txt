target_sources(lexrow PRIVATE
  batch.cpp
  batch_codes.cpp
  input.cpp
  layout.cpp
  merge.cpp
  packing.cpp
  region.cpp
  runs.cpp
  window.cpp)
