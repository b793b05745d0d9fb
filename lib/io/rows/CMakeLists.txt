target_sources(lexrow_io PRIVATE
  fortran_array.cpp
  npy_header.cpp
  npy_rows.cpp
  sort_file.cpp
  table_layout.cpp
  table_names.cpp
  table_reader.cpp
  text_block.cpp
  text_rows.cpp)
