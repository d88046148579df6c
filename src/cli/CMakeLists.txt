find_package(CLI11 REQUIRED)

add_executable(orrery_cli)
add_executable(orrery::cli ALIAS orrery_cli)
orrery_set_compile_options(orrery_cli)
orrery_add_sources(orrery_cli
  measure.cpp schema.cpp test.cpp
  bake.cpp check.cpp common.cpp completions.cpp diff.cpp explain.cpp main.cpp manual.cpp
  place.cpp plot.cpp query.cpp run.cpp
    space_options.cpp trace.cpp tree.cpp view.cpp
  STANDALONE argument_parser.cpp)
set_target_properties(orrery_cli PROPERTIES
  OUTPUT_NAME orrery EXPORT_NAME cli RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Only the public headers are on the include path.
target_link_libraries(orrery_cli PRIVATE orrery CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
