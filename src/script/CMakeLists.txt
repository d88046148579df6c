orrery_add_module(script
  SOURCES analysis/access_set.cpp analysis/access_summary.cpp analysis/code.cpp
    analysis/code_template.cpp analysis/numeric_expressions.cpp analysis/script_table.cpp
    analysis/tokens.cpp
    host/binding.cpp host/field_functions.cpp host/field_table.cpp host/hierarchy_tracker.cpp
    host/math_functions.cpp host/node_store.cpp host/scene_functions.cpp host/script_instance.cpp
  STANDALONE host/binding_embed.cpp
  DEPENDS events formats script_engine)
target_compile_definitions(orrery_script PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")

# #embed is standard from C++26, and an extension in C++23.
set_source_files_properties(host/binding_embed.cpp PROPERTIES
  COMPILE_OPTIONS "-Wno-pedantic;-Wno-c23-extensions")
