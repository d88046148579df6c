orrery_add_module(nodes
  SOURCES bindables.cpp catalog.cpp environmental_sensors.cpp event_utilities.cpp extensions.cpp
    followers.cpp geo_frame.cpp geospatial.cpp grouping.cpp humanoid_motion.cpp humanoids.cpp
    input_sensors.cpp interpolation.cpp keyframes.cpp motion_channels.cpp nurbs.cpp
    row_guard.cpp script.cpp sensing.cpp time.cpp unsimulated.cpp
  DEPENDS events script)
