raytrace_library(trace SOURCES channel.cpp layout.cpp outbox.cpp pipeline.cpp ray_set.cpp scene.cpp
                 USES raytrace_survey)
