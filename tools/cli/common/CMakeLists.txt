target_sources(lexrow_cli PRIVATE
  command_line.cpp
  log.cpp
  quantities.cpp
  session.cpp
  settings.cpp)
