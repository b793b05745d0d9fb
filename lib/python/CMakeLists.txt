# The Python package. A build leaves it importable in python/ of the build folder.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/lexrow)

nanobind_add_module(lexrow_python NB_SUPPRESS_WARNINGS NOMINSIZE
  columns.cpp context.cpp dlpack.cpp kmer_table.cpp kmers.cpp kmer_screening.cpp lines.cpp lists.cpp module.cpp
  rows.cpp)
lexrow_configure(lexrow_python)
set_target_properties(lexrow_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
# Not ours to lint or to join.
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
target_compile_definitions(lexrow_python PRIVATE LEXROW_VERSION="${PROJECT_VERSION}")
target_link_libraries(lexrow_python PRIVATE lexrow_io_plain)
# PyTorch and CuPy load CUDA runtimes of their own, which must not meet this one's symbols.
target_link_options(lexrow_python PRIVATE LINKER:--exclude-libs,ALL)
if(LEXROW_CUDA)
  target_link_libraries(lexrow_python PRIVATE CUDA::cudart_static)
endif()

file(GLOB sources CONFIGURE_DEPENDS lexrow/*.py lexrow/*.pyi lexrow/py.typed)
add_custom_target(lexrow_python_sources
  COMMAND ${CMAKE_COMMAND} -E make_directory ${package}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${sources} ${package})
add_dependencies(lexrow_python lexrow_python_sources)

if(SKBUILD)
  install(TARGETS lexrow_python LIBRARY DESTINATION lexrow)
endif()
