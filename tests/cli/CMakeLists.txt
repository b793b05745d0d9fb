# test_faults.py builds the shim that it preloads. This copy is for the warnings and the lint.
add_library(lexrow_fail_nth OBJECT fail_nth.cpp)
lexrow_configure(lexrow_fail_nth)
