orrery_add_module(simulation
  SOURCES diagnostic_sink.cpp execution_plan.cpp frame_cursor.cpp pose_checks.cpp scene.cpp
    scene_loader.cpp simulation.cpp simulation_host.cpp simulation_request.cpp timeline.cpp
  DEPENDS pose)
target_compile_definitions(orrery_simulation PRIVATE ORRERY_VERSION="${PROJECT_VERSION}")
