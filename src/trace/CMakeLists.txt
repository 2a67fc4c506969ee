raytrace_library(trace SOURCES layout.cpp USES raytrace_base)
