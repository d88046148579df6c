orrery_add_module(inspect
  SOURCES check_units.cpp driver_chains.cpp schema.cpp tree_json.cpp check.cpp check_connections.cpp check_drivers.cpp check_keys.cpp explain.cpp
    formatting.cpp lint_context.cpp status.cpp trace.cpp tree.cpp
  DEPENDS dump spaces)
