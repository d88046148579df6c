orrery_add_module(events
  SOURCES cascade.cpp context.cpp node_reader.cpp scheduler.cpp tick_queue.cpp
  DEPENDS scene)
