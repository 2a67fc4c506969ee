raytrace_library(session SOURCES backends.cpp options.cpp runner.cpp
                 USES raytrace_input raytrace_products raytrace_cpu raytrace_cuda raytrace_store)
