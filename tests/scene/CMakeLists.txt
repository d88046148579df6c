orrery_add_tests(scene
  parse_value_test.cpp scene_graph_test.cpp)
