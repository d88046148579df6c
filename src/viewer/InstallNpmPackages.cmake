# cmake -DNPM=PROGRAM -DSOURCE=DIRECTORY -DDESTINATION=DIRECTORY -P InstallNpmPackages.cmake
#
# Installs the packages of SOURCE/package-lock.json into DESTINATION/node_modules, so that nothing
# is written to the source tree.
file(COPY ${SOURCE}/package.json ${SOURCE}/package-lock.json DESTINATION ${DESTINATION}
  NO_SOURCE_PERMISSIONS)
execute_process(
  COMMAND ${NPM} ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund
    --prefer-offline --loglevel=error
  WORKING_DIRECTORY ${DESTINATION} RESULT_VARIABLE status)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "`npm ci` failed in ${DESTINATION}. Check the access to the npm registry, "
    "or configure with -DORRERY_BUILD_VIEWER=OFF.")
endif()
