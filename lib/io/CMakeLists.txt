# Sources, safe outputs and the users' file formats, which stay out of liblexrow.a.
add_library(lexrow_io_objects OBJECT EXCLUDE_FROM_ALL
  codecs/codec.cpp
  environment.cpp
  files.cpp
  input.cpp
  mapped_draft.cpp
  output.cpp
  path_list.cpp
  replacement.cpp
  signals.cpp
  text_decoder.cpp)
lexrow_configure(lexrow_io_objects)
target_link_libraries(lexrow_io_objects PRIVATE lexrow)
add_subdirectory(kmers)
add_subdirectory(sequences)

# Without the codecs it needs nothing but a compiler, as the Python package must.
add_library(lexrow_io_plain STATIC EXCLUDE_FROM_ALL
  $<TARGET_OBJECTS:lexrow_io_objects> codecs/bam_not_built.cpp codecs/not_built.cpp)
lexrow_configure(lexrow_io_plain)
target_link_libraries(lexrow_io_plain PUBLIC lexrow)

if(LEXROW_BUILD_IO OR LEXROW_BUILD_CLI)
  add_library(lexrow_io STATIC $<TARGET_OBJECTS:lexrow_io_objects>
    codecs/deflater.cpp
    codecs/inflater.cpp
    codecs/streams.cpp
    codecs/transform.cpp)
  add_library(lexrow::io ALIAS lexrow_io)
  lexrow_configure(lexrow_io)
  set_target_properties(lexrow_io PROPERTIES EXPORT_NAME io)
  target_link_libraries(lexrow_io PUBLIC lexrow PRIVATE ${CMAKE_DL_LIBS})
  add_subdirectory(rows)

  # The codecs are loaded on first use, so only their headers are needed here.
  foreach(header isa-l/igzip_lib.h zstd.h lzma.h bzlib.h)
    string(MAKE_C_IDENTIFIER LEXROW_${header} folder)
    find_path(${folder} ${header} REQUIRED)
    target_include_directories(lexrow_io SYSTEM PRIVATE ${${folder}})
  endforeach()
  find_path(LEXROW_HTSLIB htslib/sam.h DOC "The folder of htslib's headers; OFF leaves BAM out")
  if(LEXROW_HTSLIB)
    target_include_directories(lexrow_io SYSTEM PRIVATE ${LEXROW_HTSLIB})
    target_sources(lexrow_io PRIVATE codecs/bam.cpp)
  else()
    target_sources(lexrow_io PRIVATE codecs/bam_not_built.cpp)
  endif()
endif()
