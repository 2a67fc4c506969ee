raytrace_library(export
  SOURCES cdp_bins.cpp csv.cpp even_axis.cpp export.cpp nonlinloc.cpp nonlinloc_names.cpp rsf.cpp segy.cpp vtk.cpp
  USES raytrace_store)
