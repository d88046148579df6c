orrery_add_tests(base
  number_format_test.cpp time_parsing_test.cpp)
