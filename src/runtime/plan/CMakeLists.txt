orrery_add_module(plan
  SOURCES cascade_plan.cpp dependency_closure.cpp dependency_graph.cpp drivers.cpp duration.cpp
    field_bindings.cpp look_at_constraints.cpp pose_order.cpp scene_analysis.cpp timer_starts.cpp
    validation.cpp
  DEPENDS link)
