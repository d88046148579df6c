# cpack: the Debian packages orrery (the program) and liborrery-dev (the library).

# Debian 12's C++ runtime is older than the compiler's, so the program's package includes a copy.
foreach(library IN ITEMS libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH ${path} path)
  install(FILES ${path} DESTINATION lib/orrery RENAME ${library}
    COMPONENT runtime EXCLUDE_FROM_ALL)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The orrery maintainers" CACHE STRING "Maintainer of the Debian packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL program runtime library)
set(CPACK_COMPONENT_PROGRAM_GROUP cli)
set(CPACK_COMPONENT_RUNTIME_GROUP cli)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)

set(CPACK_DEBIAN_CLI_PACKAGE_NAME orrery)
set(CPACK_DEBIAN_CLI_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_CLI_DESCRIPTION
  "Computes where each node of an X3D, VRML or glTF scene is at any time, and
compares motion in tests.")
set(CPACK_DEBIAN_CLI_PACKAGE_SHLIBDEPS ON)
# Loaded on demand, so dpkg-shlibdeps does not detect it.
set(CPACK_DEBIAN_CLI_PACKAGE_DEPENDS libmozjs-102-0)

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME liborrery-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The static C++ library and its headers. Requires GCC 16.")
string(JOIN ", " CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "orrery (= ${PROJECT_VERSION})"
  libdraco-dev libfmt-dev libgeographiclib-dev libglm-dev libgumbo-dev
  libmeshoptimizer-dev libpugixml-dev libsimdjson-dev libtbb-dev liburiparser-dev zlib1g-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SUGGESTS catch2)
include(CPack)
