orrery_add_tests(gltf
  animation_test.cpp compression_test.cpp errors_test.cpp mesh_test.cpp scene_test.cpp)
target_link_libraries(gltf_tests PRIVATE draco::draco_static meshoptimizer::meshoptimizer)
