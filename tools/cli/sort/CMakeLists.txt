target_sources(lexrow_cli PRIVATE
  batch.cpp
  check.cpp
  command.cpp
  key.cpp
  key_encoder.cpp
  merge.cpp
  number_keys.cpp
  options.cpp
  region.cpp
  runs.cpp
  source.cpp
  version_keys.cpp
  window.cpp
  writer.cpp)
