raytrace_library(export COLD
  SOURCES cdp_bins.cpp csv.cpp even_axis.cpp export.cpp map_bins.cpp nonlinloc.cpp nonlinloc_names.cpp rsf.cpp segy.cpp
          segy_geometry.cpp vtk_file.cpp vtk_lines.cpp vtk_surfaces.cpp vtk_volumes.cpp
  USES raytrace_store)
