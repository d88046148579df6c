# Shared by the installation tests. Defines work_directory, which is outside the checkout.
execute_process(COMMAND mktemp -d OUTPUT_VARIABLE work_directory OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
cmake_host_system_information(RESULT core_count QUERY NUMBER_OF_LOGICAL_CORES)

function(run_command)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work_directory} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# Runs the command ARGN, and requires that its standard output matches PATTERN.
function(require_output pattern)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work_directory} OUTPUT_VARIABLE output
    COMMAND_ERROR_IS_FATAL ANY)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "The output of '${ARGN}' does not match '${pattern}':\n${output}")
  endif()
endfunction()

function(check_program program)
  # After half of its 36.5 s year, the Earth is opposite its start at x = 10.
  require_output("Earth +-10 " ${program} run ${SOURCE_DIRECTORY}/scenes/solar_system.x3d
    --at 18.25 --format table)
  # This Script requires the JavaScript engine. The ball rolls at 0.5 m/s.
  require_output("Ball +3.5 " ${program} run ${SOURCE_DIRECTORY}/scenes/bouncing_ball.x3d
    --at 7 --format table)
endfunction()

# Configures the project in work_directory/project, with the options ARGN.
function(configure_project)
  run_command(${CMAKE_COMMAND} -S project -B build -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER}
    ${ARGN})
endfunction()

set(ctest ${CMAKE_CTEST_COMMAND} --test-dir build --no-tests=error --output-on-failure)

function(build_and_test_project)
  run_command(${CMAKE_COMMAND} --build build --parallel ${core_count})
  run_command(${ctest})
endfunction()

file(COPY ${CMAKE_CURRENT_LIST_DIR}/project DESTINATION ${work_directory})
