# The users' file formats stay out of liblexrow.a.
add_library(lexrow_sequences STATIC parser.cpp reader.cpp text_decoder.cpp)
lexrow_configure(lexrow_sequences)
target_link_libraries(lexrow_sequences PUBLIC lexrow)
