orrery_add_module(spaces
  SOURCES extent.cpp frames.cpp place.cpp query.cpp save.cpp snapshot.cpp
  DEPENDS geometry)
