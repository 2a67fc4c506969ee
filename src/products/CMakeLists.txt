raytrace_library(products
  SOURCES arrival_physics.cpp arrivals.cpp coverage.cpp eikonal.cpp eikonal_march.cpp eikonal_mesh.cpp
          fan_search.cpp paths.cpp produce.cpp rays.cpp schema.cpp schema_setting.cpp schema_sizes.cpp
          seismogram.cpp shots.cpp tables.cpp two_point.cpp
  USES raytrace_trace)
