# What `cmake --install` puts under a prefix. No installed file names the prefix, so the whole can be moved.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/colluvia)
set(generated ${PROJECT_BINARY_DIR}/generated)
set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

install(TARGETS colluvia)
install(TARGETS libcolluvia EXPORT colluvia INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY src/include/colluvia TYPE INCLUDE)

# The headers need no other package, so the exported target is the whole of the configuration.
install(EXPORT colluvia NAMESPACE colluvia:: FILE colluviaConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${generated}/colluviaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/colluviaConfigVersion.cmake DESTINATION ${package_folder})

file(RELATIVE_PATH library_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/colluvia.pc.in ${generated}/colluvia.pc @ONLY)
install(FILES ${generated}/colluvia.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# These keep the layout of the source, since the manual and the examples reach the others by relative paths.
install(FILES README.md CHANGELOG.md LICENSE CITATION.cff DESTINATION ${CMAKE_INSTALL_DATADIR}/colluvia)
install(DIRECTORY docs examples experiments meshes DESTINATION ${CMAKE_INSTALL_DATADIR}/colluvia
  PATTERN "colluvia-results*" EXCLUDE PATTERN __pycache__ EXCLUDE)

file(READ LICENSE licence)
configure_file(cmake/copyright.in ${generated}/copyright @ONLY)
install(FILES ${generated}/copyright TYPE DOC)

install(FILES ${PROJECT_BINARY_DIR}/help/colluvia.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/help/colluvia.bash RENAME colluvia
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
