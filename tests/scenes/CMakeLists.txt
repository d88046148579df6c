orrery_add_tests(scenes
  examples_test.cpp)
