orrery_add_tests(dump
  command_line_test.cpp read_dump_test.cpp write_dump_test.cpp)
