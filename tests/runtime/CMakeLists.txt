orrery_add_tests(runtime
  extensions_test.cpp partitioning_test.cpp precision_test.cpp properties_test.cpp random_scene.cpp
  simulation_test.cpp time_sensor_test.cpp)
