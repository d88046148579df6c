orrery_add_tests(geometry
  bounds_test.cpp mesh_test.cpp)
