# Installs the build, then builds and tests a project against the installation.
include(${CMAKE_CURRENT_LIST_DIR}/support.cmake)

run_command(${CMAKE_COMMAND} --install ${BUILD_DIRECTORY} --config "${CONFIG}" --prefix original)
# An installation is relocatable.
set(prefix ${work_directory}/prefix)
file(RENAME ${work_directory}/original ${prefix})
check_program(${prefix}/bin/orrery)
run_command(zsh -n ${prefix}/share/zsh/vendor-completions/_orrery)
require_output("^--format\n$" bash -c "source ${prefix}/share/bash-completion/completions/orrery &&
  COMP_WORDS=(orrery run --form) && COMP_CWORD=2 && _orrery && echo \${COMPREPLY[*]}")
require_output("orrery diff" cat ${prefix}/share/man/man1/orrery.1)

configure_project(-DCMAKE_PREFIX_PATH=${prefix})
build_and_test_project()

# The scene test fails after the scene changes, and passes after its golden is updated.
file(READ ${work_directory}/project/lift.x3d scene)
string(REPLACE "0 6 0" "0 7 0" scene "${scene}")
file(WRITE ${work_directory}/project/lift.x3d "${scene}")
execute_process(COMMAND ${ctest} -R scene.lift WORKING_DIRECTORY ${work_directory}
  RESULT_VARIABLE status OUTPUT_VARIABLE report)
if(status EQUAL 0 OR NOT report MATCHES "cause: +Cabin")
  message(FATAL_ERROR "The changed scene was not reported:\n${report}")
endif()
run_command(${CMAKE_COMMAND} --build build --target orrery_update_goldens)
run_command(${ctest} -R scene.lift)
file(REMOVE_RECURSE ${work_directory})
