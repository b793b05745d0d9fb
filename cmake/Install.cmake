# Installs the libraries, their headers, the command, a CMake package and pkg-config files. Every
# path in them is relative, so an installed tree may be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/lexrow)
set(pc_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(TARGETS lexrow EXPORT lexrow INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/include/ TYPE INCLUDE PATTERN io EXCLUDE)
if(TARGET lexrow_io)
  install(TARGETS lexrow_io EXPORT lexrow)
  install(DIRECTORY lib/include/lexrow/io DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lexrow)
  configure_file(cmake/lexrow-io.pc.in lexrow-io.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/lexrow-io.pc DESTINATION ${pc_folder})
endif()
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
if(LEXROW_BUILD_CLI)
  install(TARGETS lexrow_cli)
  install(FILES tools/cli/completion.bash RENAME lexrow
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  if(NOT CMAKE_CROSSCOMPILING)  # The pages come from running the command.
    install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
      [[${PROJECT_SOURCE_DIR}/tools/cli/man_pages.sh]] [[$<TARGET_FILE:lexrow_cli>]]
      [[${PROJECT_BINARY_DIR}/man1]])")
    install(DIRECTORY ${PROJECT_BINARY_DIR}/man1 TYPE MAN)
  endif()
endif()

# The CUDA runtime goes along, so that a program can be linked without the toolkit.
set(pc_cuda "")
if(LEXROW_CUDA)
  file(REAL_PATH ${CUDA_cudart_static_LIBRARY} runtime)
  install(FILES ${runtime} DESTINATION ${CMAKE_INSTALL_LIBDIR}/lexrow RENAME libcudart_static.a)
  set(folder ${CMAKE_INSTALL_LIBDIR})
  cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY $<INSTALL_PREFIX>)
  target_link_libraries(lexrow INTERFACE
    $<INSTALL_INTERFACE:${folder}/lexrow/libcudart_static.a>
    $<INSTALL_INTERFACE:dl> $<INSTALL_INTERFACE:rt>)
  set(pc_cuda " \${libdir}/lexrow/libcudart_static.a -ldl -lrt")
endif()

install(EXPORT lexrow NAMESPACE lexrow:: FILE lexrow-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(lexrow-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/lexrow-config.cmake ${PROJECT_BINARY_DIR}/lexrow-config-version.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/lexrow.pc.in lexrow.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lexrow.pc DESTINATION ${pc_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The lexrow project")
  set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # These are loaded on first use, so the line above cannot find them.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libisal2, libzstd1, liblzma5, libbz2-1.0")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libhts3")
  include(CPack)
endif()
