orrery_add_module(geometry
  SOURCES bounds.cpp coordinate_sets.cpp deformable_mesh.cpp deformation.cpp gltf_deformation.cpp
    grids.cpp humanoid_deformation.cpp indexed_geometry.cpp mesh.cpp point_tree.cpp primitives.cpp
    scene_field_source.cpp shapes.cpp triangulate.cpp vertex_evaluator.cpp
  STANDALONE skinning_simd.cpp
  DEPENDS simulation
  HEADER_LIBRARIES hwy::hwy)
