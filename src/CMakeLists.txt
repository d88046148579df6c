# The library target, defined here, links the packages that the modules find.
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(orrery STATIC)
add_library(orrery::orrery ALIAS orrery)
orrery_set_compile_options(orrery)
target_include_directories(orrery PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(orrery PUBLIC glm::glm PRIVATE fmt::fmt)

# For the modules and their tests.
add_library(orrery_private_headers INTERFACE)
target_include_directories(orrery_private_headers INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} include)
target_link_libraries(orrery_private_headers
  INTERFACE fmt::fmt glm::glm nlohmann_json::nlohmann_json)

# In dependency order.
foreach(module IN ITEMS
    base io math scene formats formats/gltf runtime/events script/engine script nodes link
    runtime/plan runtime/pose runtime/simulation geometry
    tools/dump tools/vertices tools/spaces tools/compare tools/measure tools/inspect tools/suite
    tools/export tools/bake tools/plot viewer tools/view cli)
  add_subdirectory(${module})
endforeach()
