target_sources(lexrow_cli PRIVATE
  file.cpp
  inflater.cpp
  input.cpp
  mapped_draft.cpp
  output.cpp
  replacement.cpp
  signals.cpp)
