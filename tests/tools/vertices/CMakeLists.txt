orrery_add_tests(vertices
  deformation_test.cpp vertex_dump_test.cpp)
