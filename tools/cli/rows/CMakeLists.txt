target_sources(lexrow_cli PRIVATE
  cells.cpp
  command.cpp
  fortran_array.cpp
  npy_header.cpp
  npy_rows.cpp
  numbers.cpp
  table_layout.cpp
  text_piece.cpp
  text_rows.cpp)
