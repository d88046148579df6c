cmake_minimum_required(VERSION 4.4)
project(orrery VERSION 0.2.0 LANGUAGES C CXX DESCRIPTION "Plays X3D scenes without a screen")

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "orrery requires GCC 16 or later; ${CMAKE_CXX_COMPILER} is version "
    "${CMAKE_CXX_COMPILER_VERSION}")
endif()

option(ORRERY_BUILD_TESTS "Build orrery's tests" ${PROJECT_IS_TOP_LEVEL})
option(ORRERY_WARNINGS_AS_ERRORS "Fail on a compiler warning" OFF)
set(ORRERY_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/CompileSettings.cmake)
include(cmake/Modules.cmake)
add_subdirectory(src)
include(cmake/SceneTest.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()

if(ORRERY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
