# Fails if a C++ file below DIRECTORY includes a private header outside the comma-separated
# directories ALLOWED, which are relative to src.
string(REPLACE "," "|" allowed_pattern "orrery,${ALLOWED}")
file(GLOB_RECURSE files ${DIRECTORY}/*.cpp ${DIRECTORY}/*.hpp)
foreach(file IN LISTS files)
  file(STRINGS ${file} includes REGEX "^#include \"")
  list(FILTER includes EXCLUDE REGEX "^#include \"(${allowed_pattern})/")
  foreach(line IN LISTS includes)
    message(SEND_ERROR "${file}: ${line} names a module that is not in this module's DEPENDS")
  endforeach()
endforeach()
