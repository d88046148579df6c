find_package(dragonbox REQUIRED)
find_package(FastFloat REQUIRED)
find_package(TBB REQUIRED)

orrery_add_module(base
  SOURCES diagnostic.cpp escape.cpp glob.cpp large_memory.cpp number_format.cpp source.cpp
    strings.cpp thread_pool.cpp time_parsing.cpp
  LIBRARIES TBB::tbb
  HEADER_LIBRARIES dragonbox::dragonbox FastFloat::fast_float)
