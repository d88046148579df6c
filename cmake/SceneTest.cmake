# orrery_add_scene_test(SCENE GOLDEN [NAME name] [OPTIONS option...])
#
# Registers a test that SCENE still moves like GOLDEN: a golden, a dump or another scene. Paths, in
# OPTIONS too, are relative to the current source directory. The name defaults to scene.STEM, after
# SCENE. Building the target orrery_update_goldens records every golden and dump.
function(orrery_add_scene_test scene golden)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" NAME OPTIONS)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "orrery_add_scene_test: put OPTIONS before '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  if(NOT arg_NAME)
    get_filename_component(stem "${scene}" NAME_WE)
    set(arg_NAME "scene.${stem}")
  endif()
  add_test(NAME "${arg_NAME}" COMMAND orrery::cli diff "${scene}" "${golden}" ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")

  # One script runs all updates, since a build tool would stop at the first scene that fails.
  set(script "${CMAKE_BINARY_DIR}/orrery_update_goldens.cmake")
  if(NOT TARGET orrery_update_goldens)
    file(WRITE "${script}" "")
    add_custom_target(orrery_update_goldens
      COMMAND "${CMAKE_COMMAND}" "-DORRERY=$<TARGET_FILE:orrery::cli>" -P "${script}" VERBATIM)
  endif()
  string(TOLOWER "${golden}" lower_case)
  if(lower_case MATCHES "\\.(golden|(csv|jsonl|ndjson|json|npy)(\\.gz)?)$")
    set(arguments "")
    foreach(argument IN ITEMS "${scene}" "${golden}" LISTS arg_OPTIONS)
      string(APPEND arguments " [==[${argument}]==]")
    endforeach()
    file(APPEND "${script}"
      "execute_process(COMMAND \"\${ORRERY}\" diff --update${arguments}\n"
      "  WORKING_DIRECTORY [==[${CMAKE_CURRENT_SOURCE_DIR}]==] RESULT_VARIABLE status)\n"
      "if(NOT status EQUAL 0)\n"
      "  message(SEND_ERROR [==[${golden} was not updated]==])\n"
      "endif()\n")
  endif()
endfunction()
