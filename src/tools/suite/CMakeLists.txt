# Used as a header-only library: another shared library would slow the start of every command.
find_path(ORRERY_TOMLPLUSPLUS_INCLUDE toml++/toml.h REQUIRED)

orrery_add_module(suite
  SOURCES path_glob.cpp run_suites.cpp suite_reader.cpp suite_report.cpp
  DEPENDS compare measure)
target_include_directories(orrery_suite SYSTEM PRIVATE ${ORRERY_TOMLPLUSPLUS_INCLUDE})
target_compile_definitions(orrery_suite PRIVATE TOML_ENABLE_FORMATTERS=0)
