# Sources, safe outputs and the users' file formats, which stay out of liblexrow.a.
add_library(lexrow_io_objects OBJECT EXCLUDE_FROM_ALL
  codecs/bgzf_encoder.cpp
  codecs/codec.cpp
  codecs/decoder.cpp
  codecs/encoder.cpp
  codecs/parallel_gzip.cpp
  codecs/rapidgzip.cpp
  environment.cpp
  files.cpp
  guard.cpp
  input.cpp
  mapped_draft.cpp
  output.cpp
  path_list.cpp
  replacement.cpp
  signals.cpp
  text_decoder.cpp
  write_behind.cpp)
lexrow_configure(lexrow_io_objects)
target_link_libraries(lexrow_io_objects PRIVATE lexrow)
set(LEXROW_RAPIDGZIP_FOLDER "" CACHE PATH "Where to look for rapidgzip if it is not on the PATH")
set_property(SOURCE codecs/rapidgzip.cpp
  PROPERTY COMPILE_DEFINITIONS LEXROW_PROGRAM_FOLDER="${LEXROW_RAPIDGZIP_FOLDER}")
add_subdirectory(kff)
add_subdirectory(kmers)
add_subdirectory(lines)
add_subdirectory(sequences)

# Other libraries are loaded on first use, so SOURCE needs only their headers. It is told the folders
# of those that lie outside the system's, each as a string and a comma.
function(lexrow_loads target source)
  target_sources(${target} PRIVATE ${source})
  foreach(header_folder IN LISTS ARGN)
    target_include_directories(${target} SYSTEM PRIVATE ${header_folder})
    cmake_path(GET header_folder PARENT_PATH prefix)
    foreach(folder ${prefix}/lib ${prefix}/lib64 ${prefix}/lib/${CMAKE_LIBRARY_ARCHITECTURE})
      if(IS_DIRECTORY ${folder} AND NOT prefix STREQUAL /usr)
        list(APPEND folders "\"${folder}/\",")
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES folders)
  list(JOIN folders "" folders)
  set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS "LEXROW_LIBRARY_FOLDERS=${folders}")
endfunction()

find_path(LEXROW_HTSLIB htslib/sam.h DOC "The folder of htslib's headers; OFF leaves BAM out")
if(LEXROW_HTSLIB)
  lexrow_loads(lexrow_io_objects codecs/bam.cpp ${LEXROW_HTSLIB})
else()
  target_sources(lexrow_io_objects PRIVATE codecs/bam_not_built.cpp)
endif()

# With lent codecs it needs nothing but a compiler, as the Python package must.
add_library(lexrow_io_plain STATIC EXCLUDE_FROM_ALL
  $<TARGET_OBJECTS:lexrow_io_objects> codecs/not_built.cpp)
lexrow_configure(lexrow_io_plain)
target_link_libraries(lexrow_io_plain PUBLIC lexrow PRIVATE ${CMAKE_DL_LIBS})

if(LEXROW_BUILD_IO OR LEXROW_BUILD_CLI)
  add_library(lexrow_io STATIC $<TARGET_OBJECTS:lexrow_io_objects>)
  add_library(lexrow::io ALIAS lexrow_io)
  lexrow_configure(lexrow_io)
  set_target_properties(lexrow_io PROPERTIES EXPORT_NAME io)
  target_link_libraries(lexrow_io PUBLIC lexrow PRIVATE ${CMAKE_DL_LIBS})
  add_subdirectory(rows)

  foreach(header isa-l/igzip_lib.h zstd.h lzma.h bzlib.h)
    string(MAKE_C_IDENTIFIER LEXROW_${header} folder)
    find_path(${folder} ${header} REQUIRED)
    list(APPEND codec_folders ${${folder}})
  endforeach()
  lexrow_loads(lexrow_io codecs/built_in.cpp ${codec_folders})
endif()
