orrery_add_module(pose
  SOURCES compile.cpp matrix_graph.cpp on_demand_evaluator.cpp operand_allocator.cpp
    partitioning.cpp pose_block.cpp
  STANDALONE kernel_simd.cpp
  DEPENDS plan
  HEADER_LIBRARIES hwy::hwy)
