# Builds the Debian packages, extracts them, and uses their contents.
include(${CMAKE_CURRENT_LIST_DIR}/support.cmake)

run_command(${CMAKE_CPACK_COMMAND} --config ${BUILD_DIRECTORY}/CPackConfig.cmake -B packages)
file(GLOB program_package ${work_directory}/packages/orrery_*.deb)
file(GLOB library_package ${work_directory}/packages/liborrery-dev_*.deb)

execute_process(COMMAND dpkg-deb --field ${program_package} Depends OUTPUT_VARIABLE dependencies
  COMMAND_ERROR_IS_FATAL ANY)
if(dependencies MATCHES "-dev" OR NOT dependencies MATCHES "libpugixml")
  message(FATAL_ERROR "Expected only run-time dependencies, but found: ${dependencies}")
endif()

run_command(dpkg-deb --extract ${program_package} root)
set(program ${work_directory}/root/usr/bin/orrery)
check_program(${program})
require_output("libstdc...so.6 => [^\n]*/lib/orrery/" ldd ${program})

run_command(dpkg-deb --extract ${library_package} root)
configure_project(-DCMAKE_PREFIX_PATH=${work_directory}/root/usr)
build_and_test_project()
file(REMOVE_RECURSE ${work_directory})
