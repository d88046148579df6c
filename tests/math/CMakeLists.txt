orrery_add_tests(math
  curve_test.cpp factors_test.cpp)
