orrery_add_tests(spaces
  place_test.cpp property_test.cpp query_test.cpp save_test.cpp)
