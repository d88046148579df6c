find_package(ZLIB REQUIRED)

orrery_add_module(compare
  SOURCES compare.cpp difference_accumulator.cpp dump_comparison.cpp dump_cursor.cpp
    gesture.cpp golden_checker.cpp golden_file.cpp golden_recorder.cpp influence_graph.cpp
    input.cpp match_results.cpp motion_analysis.cpp motion_coverage.cpp name_map.cpp
    option_merging.cpp pairing.cpp playback_comparison.cpp reach_fingerprint.cpp report.cpp
    result_summary.cpp row_signatures.cpp sampling_plan.cpp scenario_runner.cpp scene_side.cpp
    sensor_sequences.cpp session_setup.cpp signal_sampler.cpp static_visibility.cpp tolerance.cpp
    track_builder.cpp update.cpp vertex_matcher.cpp visible_fields.cpp
  DEPENDS dump geometry
  LIBRARIES ZLIB::ZLIB)
