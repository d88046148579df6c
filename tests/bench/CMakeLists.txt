option(ORRERY_BUILD_BENCHMARK "Build the benchmark and its peers (needs Coin3D and OpenSceneGraph)" OFF)
if(ORRERY_BUILD_BENCHMARK)
  add_executable(play play.cpp)
  orrery_set_compile_options(play)
  target_link_libraries(play PRIVATE orrery fmt::fmt)
  add_executable(empty_program empty_program.cpp)
  set_target_properties(play empty_program PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_subdirectory(peers)
  add_custom_target(benchmark DEPENDS orrery_cli play empty_program peer_glm peer_coin peer_osg
    peer_skinning)
endif()
