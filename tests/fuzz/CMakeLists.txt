# run.sh links the harnesses with libFuzzer. Here they are only compiled, to keep them current.
add_library(lexrow_fuzz OBJECT
  csv.cpp dates.cpp json.cpp keys.cpp kff.cpp npy_header.cpp sequences.cpp table.cpp)
lexrow_configure(lexrow_fuzz)
set_target_properties(lexrow_fuzz PROPERTIES UNITY_BUILD OFF)  # Each defines the entry point.
target_include_directories(lexrow_fuzz PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_compile_options(lexrow_fuzz PRIVATE -O0)
target_link_libraries(lexrow_fuzz PRIVATE lexrow)
