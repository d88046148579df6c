find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(simdjson REQUIRED)

# Draco is linked statically, since loading its shared library would slow every start.
orrery_add_module(gltf
  SOURCES accessor_reader.cpp animation_writer.cpp channel_decoder.cpp gltf_asset.cpp
    gltf_reader.cpp mesh_writer.cpp node_writer.cpp
  STANDALONE compression.cpp gltf_parser.cpp
  DEPENDS formats math
  LIBRARIES draco::draco_static meshoptimizer::meshoptimizer simdjson::simdjson)
