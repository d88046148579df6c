find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# One test for each NAME.expect.json. Those of ../reference are another player's poses.
file(GLOB pose_cases CONFIGURE_DEPENDS */*.expect.json ../reference/x_ite/*.expect.json)
foreach(path IN LISTS pose_cases)
  string(REGEX MATCH "([^/]+/[^/]+)\\.expect\\.json$" _ ${path})
  add_test(NAME "conformance: ${CMAKE_MATCH_1}"
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_poses.py
      $<TARGET_FILE:orrery_cli> ${path})
endforeach()

# One test for each table of a command sequence file.
file(GLOB command_files CONFIGURE_DEPENDS commands/*.toml)
list(FILTER command_files EXCLUDE REGEX "_suite\\.toml$")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${command_files})
foreach(path IN LISTS command_files)
  cmake_path(GET path STEM stem)
  file(STRINGS ${path} headers REGEX "^\\[[a-z0-9_]+\\]$")
  string(REGEX MATCHALL "[a-z0-9_]+" case_names "${headers}")
  foreach(name IN LISTS case_names)
    add_test(NAME "conformance: commands/${stem}/${name}"
      COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_commands.py
        $<TARGET_FILE:orrery_cli> ${path} ${name})
  endforeach()
endforeach()
