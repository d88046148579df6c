orrery_add_tests(io
  input_test.cpp output_file_test.cpp)
