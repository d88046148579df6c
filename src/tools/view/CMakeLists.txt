if(NOT ORRERY_BUILD_VIEWER)
  orrery_add_module(view SOURCES view_disabled.cpp DEPENDS compare export spaces)
  return()
endif()

find_package(ZLIB REQUIRED)
orrery_add_module(view
  SOURCES array_pool.cpp page_builder.cpp scenario_recorder.cpp scene_layout.cpp verdict.cpp view.cpp
  STANDALONE embedded_page.cpp
  DEPENDS compare export spaces
  LIBRARIES ZLIB::ZLIB)
add_dependencies(orrery_view orrery_player_page)

# #embed is standard from C++26, and an extension in C++23.
set_source_files_properties(embedded_page.cpp PROPERTIES
  COMPILE_OPTIONS "--embed-dir=${PROJECT_BINARY_DIR}/src/viewer;-Wno-pedantic;-Wno-c23-extensions"
  OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/src/viewer/player.html)
