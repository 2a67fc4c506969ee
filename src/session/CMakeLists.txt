raytrace_library(session COLD SOURCES backends.cpp inversion_surveys.cpp inverter.cpp options.cpp runner.cpp saved_inversion.cpp
                 USES raytrace_input raytrace_invert raytrace_products raytrace_cpu raytrace_cuda raytrace_store)
