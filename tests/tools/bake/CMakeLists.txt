find_package(nlohmann_json REQUIRED)

orrery_add_tests(bake
  bake_glb_test.cpp bake_x3d_test.cpp gltf_player.cpp key_fitting_test.cpp round_trip_test.cpp)
target_link_libraries(bake_tests PRIVATE nlohmann_json::nlohmann_json)

add_test(NAME bake_blender
  COMMAND blender --background --factory-startup --python-exit-code 1
    --python ${CMAKE_CURRENT_SOURCE_DIR}/blender_test.py -- $<TARGET_FILE:orrery_cli>
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(bake_blender PROPERTIES LABELS slow)

include(../../viewer/NodeTests.cmake)
orrery_add_node_test(bake_gltf_validator gltf.test.ts)
