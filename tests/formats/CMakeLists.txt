orrery_add_tests(formats
  classic_test.cpp html_test.cpp json_test.cpp xml_test.cpp xml_writer_test.cpp)
