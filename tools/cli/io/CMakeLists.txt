target_sources(lexrow_cli PRIVATE
  file.cpp
  inflater.cpp
  input.cpp
  output.cpp
  replacement.cpp
  signals.cpp)
