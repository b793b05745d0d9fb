lexrow_add_test(cuda
  devices_test.cpp
  large_test.cpp
  msd_sort_test.cpp
  row_values_test.cpp
  scratch_test.cpp
  streams_test.cpp
  word_plans_test.cpp)
set_tests_properties(cuda PROPERTIES RUN_SERIAL ON)  # One of them fills the GPU.
