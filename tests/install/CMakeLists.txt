# Each test uses orrery from outside the checkout, in one of the documented ways.
foreach(method IN ITEMS fetch_content find_package debian_package)
  add_test(NAME "install: ${method}" COMMAND ${CMAKE_COMMAND}
    -DSOURCE_DIRECTORY=${PROJECT_SOURCE_DIR} -DBUILD_DIRECTORY=${PROJECT_BINARY_DIR}
    -DCONFIG=$<CONFIG> -DGENERATOR=${CMAKE_GENERATOR} -DCOMPILER=${CMAKE_CXX_COMPILER}
    -P ${CMAKE_CURRENT_LIST_DIR}/${method}_test.cmake)
  set_tests_properties("install: ${method}" PROPERTIES LABELS slow RESOURCE_LOCK installation)
endforeach()
