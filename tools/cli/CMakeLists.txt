# The lexrow command. common/ and io/ serve every subcommand; each subcommand has its own folder.

# The CUDA runtime is static too, so the binary can be copied to a machine that has only ISA-L.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(PkgConfig REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)

add_executable(lexrow_cli main.cpp)
lexrow_configure(lexrow_cli)
set_target_properties(lexrow_cli PROPERTIES OUTPUT_NAME lexrow)
target_include_directories(lexrow_cli PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(lexrow_cli PRIVATE
  lexrow lexrow_sequences Boost::program_options PkgConfig::isal)
# Loading the shared C++ runtime would double the time that a small job takes.
target_link_options(lexrow_cli PRIVATE -static-libstdc++ -static-libgcc)
set_source_files_properties(common/command_line.cpp
  PROPERTIES COMPILE_DEFINITIONS LEXROW_VERSION="${PROJECT_VERSION}")

add_subdirectory(common)
add_subdirectory(io)

add_subdirectory(info)
add_subdirectory(rows)
add_subdirectory(sort)
add_subdirectory(kmers)
