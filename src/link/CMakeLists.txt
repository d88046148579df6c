orrery_add_module(link
  SOURCES build_scene.cpp file_loader.cpp harmless_fields.cpp imports.cpp link_children.cpp
    link_initializers.cpp link_names.cpp link_types.cpp overrides.cpp routes.cpp rows.cpp
    scope_diagnostics.cpp scope_expander.cpp
  DEPENDS formats nodes)
