orrery_add_tests(nodes
  dialects_test.cpp event_utilities_test.cpp followers_test.cpp geospatial_test.cpp
    humanoids_test.cpp input_sensors_test.cpp interpolation_test.cpp node_list_test.cpp
    viewer_test.cpp)
