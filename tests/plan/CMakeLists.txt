orrery_add_tests(plan
  cascade_plan_test.cpp dependency_test.cpp timer_starts_test.cpp)
