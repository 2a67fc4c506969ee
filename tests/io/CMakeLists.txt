raytrace_test(io SOURCES store_test.cpp USES raytrace_io)
