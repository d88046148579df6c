orrery_add_module(measure
  SOURCES assertions.cpp differentiator.cpp kinematic_chain.cpp link_sampler.cpp
    measure_evaluator.cpp measure_functions.cpp measure_output.cpp measure_parser.cpp
    motion_sources.cpp path_length.cpp period.cpp summary.cpp summary_output.cpp
  DEPENDS dump spaces)
