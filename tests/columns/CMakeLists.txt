lexrow_add_test(columns
  ../rows/numbers.cpp
  ../rows/oracle.cpp
  arguments_test.cpp
  arrow_test.cpp
  columns_test.cpp
  index_test.cpp
  random_table.cpp)
