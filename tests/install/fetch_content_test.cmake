# Builds orrery inside another project, from a local git repository of the working tree.
include(${CMAKE_CURRENT_LIST_DIR}/support.cmake)

file(COPY ${SOURCE_DIRECTORY}/CMakeLists.txt ${SOURCE_DIRECTORY}/cmake ${SOURCE_DIRECTORY}/src
  DESTINATION ${work_directory}/repository PATTERN node_modules EXCLUDE)
set(git git -C repository -c user.name=test -c user.email=test@example.invalid)
run_command(${git} init --quiet --initial-branch main)
run_command(${git} add .)
run_command(${git} commit --quiet --message "Working tree")

file(READ ${work_directory}/project/CMakeLists.txt project)
string(REGEX REPLACE "find_package\\(orrery[^)]*\\)" "include(FetchContent)
FetchContent_Declare(orrery GIT_REPOSITORY file://${work_directory}/repository GIT_TAG main)
FetchContent_MakeAvailable(orrery)" project "${project}")
file(WRITE ${work_directory}/project/CMakeLists.txt "${project}")

configure_project(-DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DORRERY_BUILD_VIEWER=OFF)
require_output("-O3[^\n]*orrery_pose" cat build/compile_commands.json)

# Without a unity build, a missing #include is an error. The build type None does not optimise,
# which halves the time.
configure_project(-DCMAKE_UNITY_BUILD=OFF -DCMAKE_BUILD_TYPE=None -DORRERY_WARNINGS_AS_ERRORS=ON)
build_and_test_project()
check_program(build/_deps/orrery-build/orrery)
file(REMOVE_RECURSE ${work_directory})
