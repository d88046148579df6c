orrery_add_tests(view
  view_test.cpp)
target_link_libraries(view_tests PRIVATE pugixml::pugixml)
