find_package(uriparser CONFIG REQUIRED char)
find_package(ZLIB REQUIRED)

orrery_add_module(io
  SOURCES byte_stream.cpp format_detection.cpp output_file.cpp text_file.cpp transcoder.cpp url.cpp
  DEPENDS base
  LIBRARIES uriparser::uriparser ZLIB::ZLIB)
