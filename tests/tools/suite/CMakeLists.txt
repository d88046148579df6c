orrery_add_tests(suite suite_test.cpp)

add_test(NAME "suite: the example scenes" COMMAND orrery_cli test scenes/suite.toml
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
