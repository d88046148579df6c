orrery_add_module(export
  SOURCES keys.cpp notes.cpp render_scene.cpp sampling.cpp
  DEPENDS geometry)
