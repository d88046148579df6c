orrery_add_module(plot
  SOURCES axis_scale.cpp chart.cpp plot.cpp
  DEPENDS dump export measure)
