orrery_add_tests(inspect
  check_test.cpp explain_test.cpp schema_test.cpp trace_test.cpp tree_test.cpp)
