raytrace_test(run SOURCES channel_test.cpp USES raytrace_run)
