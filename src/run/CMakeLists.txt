raytrace_library(run SOURCES channel.cpp error_control.cpp outbox.cpp pipeline.cpp placed_layers.cpp placed_volumes.cpp
                         ray_set.cpp scene.cpp
                 USES raytrace_result)
