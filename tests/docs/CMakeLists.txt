orrery_add_tests(docs
  examples_test.cpp library_test.cpp)
