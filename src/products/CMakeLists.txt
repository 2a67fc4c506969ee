raytrace_library(products SOURCES seismogram.cpp USES raytrace_model)
target_sources(raytrace_products PRIVATE eikonal.cpp eikonal_march.cpp eikonal_mesh.cpp)
