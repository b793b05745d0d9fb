# With LEXROW_UNITY, many sources are compiled as one. It is for the builds that only check the
# code. CMake cuts each target into batches, and tools/units.py parts the files whose names clash.

set(LEXROW_UNITY OFF CACHE STRING "Compile many sources as one; needs Python: ON, OFF or tests")
if(LEXROW_UNITY)
  find_program(LEXROW_UNITY_PYTHON python3 REQUIRED)
  if(NOT LEXROW_UNITY STREQUAL tests)
    set(CMAKE_UNITY_BUILD ON)
  endif()
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 64)
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER ${LEXROW_UNITY_PYTHON} ${PROJECT_SOURCE_DIR}/tools/units.py)
endif()
