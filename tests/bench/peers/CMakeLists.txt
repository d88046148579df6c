# Speed peers: other ways to get every world matrix of a benchmark scene at 60 fps.
# They get this processor's own instructions, which orrery does not.
add_compile_options(-march=native -Wall -Wextra $<$<BOOL:${ORRERY_WARNINGS_AS_ERRORS}>:-Werror>)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_UNITY_BUILD OFF)

find_package(PkgConfig REQUIRED)
pkg_check_modules(OSG REQUIRED IMPORTED_TARGET
  openscenegraph-osg openscenegraph-osgAnimation openscenegraph-osgUtil)
set(CMAKE_POLICY_VERSION_MINIMUM 3.10) # Debian's Coin package declares an older CMake.
find_package(Coin REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(pugixml REQUIRED)

add_library(flat_scene STATIC flat_scene.cpp)
target_link_libraries(flat_scene PRIVATE pugixml::pugixml)

add_executable(peer_coin peer_coin.cpp)
target_link_libraries(peer_coin PRIVATE Coin::Coin)

add_executable(peer_osg peer_osg.cpp)
target_link_libraries(peer_osg PRIVATE flat_scene PkgConfig::OSG)

add_executable(peer_glm peer_glm.cpp)
target_link_libraries(peer_glm PRIVATE flat_scene glm::glm fmt::fmt-header-only)

add_executable(peer_skinning peer_skinning.cpp)
target_link_libraries(peer_skinning PRIVATE glm::glm pugixml::pugixml)

# GLM's SIMD configuration, which is faster here than its default.
set_property(TARGET peer_glm peer_skinning APPEND PROPERTY COMPILE_DEFINITIONS
  GLM_FORCE_INTRINSICS GLM_FORCE_INLINE GLM_FORCE_DEFAULT_ALIGNED_GENTYPES)
