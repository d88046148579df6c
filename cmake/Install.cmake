# cmake --install: the program, the library with its public headers, and find_package(orrery).
include(CMakePackageConfigHelpers)

set(config_directory ${CMAKE_INSTALL_LIBDIR}/cmake/orrery)

# The program
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS orrery_cli EXPORT orreryProgram)
install(EXPORT orreryProgram NAMESPACE orrery:: DESTINATION ${config_directory})
set_target_properties(orrery_cli PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/orrery" INSTALL_RPATH_USE_LINK_PATH ON)
install(DIRECTORY docs scenes TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)

# Generates FILE with the program's ARGN, and installs it in DESTINATION.
function(orrery_install_generated file destination)
  set(path ${PROJECT_BINARY_DIR}/to-install/${file})
  add_custom_command(OUTPUT ${path} COMMAND orrery_cli ${ARGN} -o ${path} DEPENDS orrery_cli)
  add_custom_target(orrery_generate_${file} ALL DEPENDS ${path})
  install(FILES ${path} DESTINATION ${destination})
endfunction()
orrery_install_generated(orrery.1 ${CMAKE_INSTALL_MANDIR}/man1 manual)
orrery_install_generated(orrery
  ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
orrery_install_generated(_orrery ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions completions zsh)
orrery_install_generated(orrery.xsd ${CMAKE_INSTALL_DATADIR}/orrery schema)

# The library
install(TARGETS orrery EXPORT orreryLibrary COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT orreryLibrary NAMESPACE orrery:: DESTINATION ${config_directory} COMPONENT library)
install(DIRECTORY src/include/ TYPE INCLUDE COMPONENT library)

# The library is static, so its users link its dependencies. A target's namespace names its package.
get_target_property(linked_packages orrery INTERFACE_LINK_LIBRARIES)
list(FILTER linked_packages INCLUDE REGEX "::[A-Za-z]")
list(TRANSFORM linked_packages REPLACE "^(.*[<:])?([A-Za-z0-9_]+)::.*$" "\\2")
list(REMOVE_DUPLICATES linked_packages)

# Not beside the program, where find_package would find these files through the PATH.
set(config ${PROJECT_BINARY_DIR}/to-install/orreryConfig)
configure_package_config_file(cmake/orreryConfig.cmake.in ${config}.cmake
  INSTALL_DESTINATION ${config_directory})
write_basic_package_version_file(${config}Version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/SceneTest.cmake ${config}.cmake ${config}Version.cmake
  DESTINATION ${config_directory})
