orrery_add_tests(measure assertions_test.cpp measures_test.cpp)
