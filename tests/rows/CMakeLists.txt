lexrow_add_test(rows
  arguments_test.cpp
  cpu_limits_test.cpp
  matrix_test.cpp
  numbers.cpp
  oracle.cpp
  segments_test.cpp
  select_test.cpp)
