# orrery_add_module(NAME SOURCES source... [STANDALONE source...] [DEPENDS module...]
#                   [LIBRARIES library...] [HEADER_LIBRARIES library...])
#
# Defines the object library orrery_NAME from the current directory, and adds its objects to the
# library orrery. Its files may include the public headers, and those of the modules that it
# DEPENDS on, directly or transitively. Programs that link orrery also link LIBRARIES;
# HEADER_LIBRARIES are required only to compile the module.
function(orrery_add_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" ""
    "SOURCES;STANDALONE;DEPENDS;LIBRARIES;HEADER_LIBRARIES")
  set(target orrery_${name})
  add_library(${target} OBJECT)
  orrery_set_compile_options(${target})
  orrery_add_sources(${target} ${arg_SOURCES} STANDALONE ${arg_STANDALONE})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  list(TRANSFORM arg_DEPENDS PREPEND orrery_)
  target_link_libraries(${target}
    PUBLIC orrery_private_headers ${arg_DEPENDS} PRIVATE ${arg_LIBRARIES} ${arg_HEADER_LIBRARIES})
  target_sources(orrery PRIVATE $<TARGET_OBJECTS:${target}>)
  target_link_libraries(orrery PRIVATE ${arg_LIBRARIES})
  orrery_check_includes(${target} ${arg_DEPENDS})
endfunction()

# Fails the build of TARGET if a file in the current directory includes a private header of a
# module that is not among the other arguments or their dependencies.
function(orrery_check_includes target)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/src
    OUTPUT_VARIABLE allowed)
  foreach(dependency IN LISTS ARGN)
    get_target_property(inherited ${dependency} ORRERY_ALLOWED_DIRECTORIES)
    list(APPEND allowed ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  set_target_properties(${target} PROPERTIES ORRERY_ALLOWED_DIRECTORIES "${allowed}")

  list(JOIN allowed "," allowed)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake)
  add_custom_command(OUTPUT includes.stamp
    COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${CMAKE_CURRENT_SOURCE_DIR} -DALLOWED=${allowed}
      -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch includes.stamp
    DEPENDS ${script} $<TARGET_OBJECTS:${target}> COMMENT "Checking the includes of ${target}"
    VERBATIM)
  add_custom_target(${target}_includes DEPENDS includes.stamp)
  add_dependencies(orrery ${target}_includes)
endfunction()
