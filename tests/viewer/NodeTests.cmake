include_guard(GLOBAL)

if(ORRERY_BUILD_VIEWER)
  add_test(NAME npm_packages
    COMMAND ${CMAKE_COMMAND} -DNPM=${ORRERY_NPM} -DSOURCE=${PROJECT_SOURCE_DIR}
      -DDESTINATION=${PROJECT_BINARY_DIR}/tests/npm
      -P ${PROJECT_SOURCE_DIR}/src/viewer/InstallNpmPackages.cmake)
  set_tests_properties(npm_packages PROPERTIES LABELS slow FIXTURES_SETUP node_modules)
endif()

# orrery_add_node_test(NAME FILE [LAUNCHER_COMMAND...])
#
# Registers a node:test file as a slow test. It can load the packages of the top-level package.json
# with `importPackage` from commands.ts. Does nothing if ORRERY_BUILD_VIEWER is OFF.
function(orrery_add_node_test name file)
  if(NOT ORRERY_BUILD_VIEWER)
    return()
  endif()
  add_test(NAME ${name} COMMAND ${ARGN} ${ORRERY_NODE} --test ${file}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS slow FIXTURES_REQUIRED node_modules ENVIRONMENT
    "ORRERY=$<TARGET_FILE:orrery_cli>;NODE_PATH=${PROJECT_BINARY_DIR}/tests/npm/node_modules")
endfunction()
