raytrace_test(trace SOURCES channel_test.cpp USES raytrace_trace)
