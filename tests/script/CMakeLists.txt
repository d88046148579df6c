orrery_add_tests(script
  analysis_test.cpp classes_test.cpp created_nodes_test.cpp failures_test.cpp life_cycle_test.cpp
  node_access_test.cpp)
