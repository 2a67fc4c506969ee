raytrace_test(search SOURCES lattice_test.cpp USES raytrace_search raytrace_input raytrace_cpu)
