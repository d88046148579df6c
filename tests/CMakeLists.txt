find_package(Catch2 REQUIRED)
include(Catch)

add_library(orrery_test_support STATIC)
orrery_set_compile_options(orrery_test_support)
orrery_add_sources(orrery_test_support support/event_fixtures.cpp support/scenes.cpp
  STANDALONE support/main.cpp)
target_include_directories(orrery_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# Tests spend their time in the library, and compile much faster unoptimised.
target_compile_options(orrery_test_support PUBLIC -O0)
# Catch2's macros use __COUNTER__.
target_compile_options(orrery_test_support PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions>)
target_link_libraries(orrery_test_support PUBLIC orrery orrery_private_headers
  $<IF:$<VERSION_LESS:${Catch2_VERSION},3>,Catch2::Catch2,Catch2::Catch2WithMain>)

# orrery_add_tests(NAME SOURCE...)
#
# Builds the Catch2 program tests/NAME_tests, and registers each test case as "NAME: test case".
function(orrery_add_tests name)
  set(target ${name}_tests)
  add_executable(${target})
  orrery_set_compile_options(${target})
  orrery_add_sources(${target} ${ARGN})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${target} PRIVATE orrery_test_support)
  add_dependencies(${target} orrery_cli)
  catch_discover_tests(${target} TEST_PREFIX "${name}: " WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

foreach(directory IN ITEMS
    base io math scene formats formats/gltf script nodes link plan runtime geometry
    tools/dump tools/vertices tools/spaces tools/compare tools/measure tools/inspect tools/suite
    tools/bake tools/plot tools/view viewer conformance docs scenes install fuzz bench)
  add_subdirectory(${directory})
endforeach()
