orrery_add_module(vertices
  SOURCES vertex_dump.cpp vertex_simulation.cpp vertex_text_writer.cpp
  DEPENDS dump)
