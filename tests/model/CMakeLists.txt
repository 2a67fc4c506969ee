raytrace_test(model SOURCES grid_test.cpp layer_test.cpp volume_test.cpp USES raytrace_model)
