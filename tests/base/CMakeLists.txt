raytrace_test(base SOURCES text_test.cpp USES raytrace_base)
