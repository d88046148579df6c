orrery_add_module(dump
  SOURCES column_writer.cpp dump_output.cpp dump_reader.cpp dump_times.cpp field_writer.cpp line_source.cpp
    npy_reader.cpp npy_writer.cpp precision.cpp row_format.cpp row_parser.cpp
    text_reader.cpp text_writer.cpp value_format.cpp write_dump.cpp
  DEPENDS geometry
  LIBRARIES TBB::tbb
  HEADER_LIBRARIES FastFloat::fast_float)
