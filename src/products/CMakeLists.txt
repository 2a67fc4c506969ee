raytrace_library(products SOURCES seismogram.cpp USES raytrace_model)
target_sources(raytrace_products PRIVATE eikonal.cpp eikonal_march.cpp eikonal_mesh.cpp)
target_sources(raytrace_products PRIVATE schema.cpp schema_setting.cpp schema_sizes.cpp)
target_link_libraries(raytrace_products PUBLIC raytrace_trace)
