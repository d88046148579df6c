orrery_add_tests(link
  errors_test.cpp limits_test.cpp overrides_test.cpp scopes_test.cpp urls_test.cpp)
