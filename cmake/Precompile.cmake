# With LEXROW_PRECOMPILE, the headers that most files share are compiled once. A missing include of
# one of them then goes unnoticed, so CI precompiles them for the tests alone.

set(LEXROW_PRECOMPILE OFF CACHE STRING "Precompile the common standard headers: ON, OFF or tests")
set(CMAKE_PCH_WARN_INVALID OFF)  # A file with other flags just reads the headers themselves.

# lexrow_precompile(TARGET [HEADER...]) precompiles the common headers, and those given.
function(lexrow_precompile target)
  if(LEXROW_PRECOMPILE)
    foreach(header algorithm array atomic bit charconv cmath condition_variable cstring functional
        memory mutex numeric optional span string string_view thread variant vector ${ARGN})
      target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
    endforeach()
  endif()
endfunction()

# lexrow_reuse_precompiled(OWNER TARGET...) passes over targets that this build lacks.
function(lexrow_reuse_precompiled owner)
  foreach(target IN LISTS ARGN)
    if(LEXROW_PRECOMPILE AND TARGET ${target})
      target_precompile_headers(${target} REUSE_FROM ${owner})
      # A program would get -fPIE, and GCC would not take a library's headers for it.
      target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fPIC>)
    endif()
  endforeach()
endfunction()
