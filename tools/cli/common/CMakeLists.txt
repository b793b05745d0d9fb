target_sources(lexrow_cli PRIVATE
  command_line.cpp
  log.cpp
  memory.cpp
  session.cpp
  settings.cpp)
