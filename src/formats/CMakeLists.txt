# Static, because each shared library adds to the process start time. The archive is not compiled
# with -fPIC, so its symbols must be hidden for orrery to link into a shared library.
find_library(ORRERY_GUMBO_LIBRARY NAMES libgumbo.a gumbo REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)

orrery_add_module(formats
  SOURCES classic/classic_lexer.cpp classic/classic_reader.cpp document_builder.cpp events_file.cpp
    html/html_reader.cpp html/html_tokens.cpp html/page_scripts.cpp html/page_tokens.cpp
    html/style_sheet.cpp readers.cpp xml/source_editor.cpp xml/xml_reader.cpp xml/xml_scanner.cpp
    xml/xml_writer.cpp
  STANDALONE json/json_reader.cpp
  DEPENDS io scene
  LIBRARIES ${ORRERY_GUMBO_LIBRARY} -Wl,--exclude-libs,libgumbo.a pugixml::pugixml
    simdjson::simdjson)
