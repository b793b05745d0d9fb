target_sources(lexrow PRIVATE
  arrow_column.cpp
  arrow_node.cpp
  storage.cpp
  strings.cpp
  text_codes.cpp
  word_finder.cpp)
