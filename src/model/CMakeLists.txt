raytrace_library(model SOURCES grid.cpp USES raytrace_base)
