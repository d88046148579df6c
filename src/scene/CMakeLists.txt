orrery_add_module(scene
  SOURCES css_color.cpp hierarchy.cpp node_instances.cpp node_type.cpp parse_value.cpp
    scene_graph.cpp scene_names.cpp units.cpp value.cpp
  DEPENDS base math
  HEADER_LIBRARIES FastFloat::fast_float)
