find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

orrery_add_module(bake
  SOURCES adaptive_sampler.cpp bake.cpp bake_keys.cpp bake_plan.cpp bake_x3d.cpp baked_source.cpp
    colour_encoding.cpp error_budget.cpp float_keys.cpp glb_writer.cpp humanoid_layout.cpp
    key_channel.cpp model_animator.cpp model_builder.cpp model_layout.cpp morph_fitting.cpp
    motion_sources.cpp omissions.cpp playback.cpp pose_survey.cpp track_fitting.cpp
    x3d_animation_writer.cpp x3d_values.cpp x3d_writer.cpp
  DEPENDS export
  LIBRARIES pugixml::pugixml
  HEADER_LIBRARIES nlohmann_json::nlohmann_json)
