find_package(hwy REQUIRED)
# Debian has no package configuration for GeographicLib.
find_library(ORRERY_GEOGRAPHICLIB GeographicLib REQUIRED)
find_path(ORRERY_GEOGRAPHICLIB_INCLUDE GeographicLib/Geocentric.hpp REQUIRED)

orrery_add_module(math
  SOURCES affine.cpp curve.cpp decomposition.cpp factors.cpp geodesy.cpp interpolation.cpp
    nurbs.cpp orbit.cpp rotation.cpp sensing.cpp spline.cpp transform_parts.cpp
  STANDALONE sample_simd.cpp
  DEPENDS base
  LIBRARIES ${ORRERY_GEOGRAPHICLIB}
  # Loading libhwy calibrates a timer for milliseconds, and no function of it is called.
  HEADER_LIBRARIES hwy::hwy)
target_include_directories(orrery_math SYSTEM PRIVATE ${ORRERY_GEOGRAPHICLIB_INCLUDE})
