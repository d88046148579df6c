orrery_add_tests(plot
  plot_test.cpp)
target_link_libraries(plot_tests PRIVATE pugixml::pugixml)
