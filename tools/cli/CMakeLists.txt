# The lexrow command. common/ serves every subcommand; each subcommand has its own folder.

# The CUDA runtime is static too, so the binary can be copied to another machine.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

add_executable(lexrow_cli main.cpp)
lexrow_configure(lexrow_cli)
set_target_properties(lexrow_cli PROPERTIES OUTPUT_NAME lexrow)
target_include_directories(lexrow_cli PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(lexrow_cli PRIVATE
  lexrow::io Boost::program_options)
# Loading the shared C++ runtime would double the time that a small job takes.
target_link_options(lexrow_cli PRIVATE -static-libstdc++ -static-libgcc)
set_source_files_properties(common/command_line.cpp
  PROPERTIES COMPILE_DEFINITIONS LEXROW_VERSION="${PROJECT_VERSION}")

add_subdirectory(common)

add_subdirectory(info)
add_subdirectory(rows)
add_subdirectory(sort)
add_subdirectory(kmers)
add_subdirectory(kmer_table)
