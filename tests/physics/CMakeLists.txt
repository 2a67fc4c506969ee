raytrace_test(physics SOURCES coefficients_test.cpp physics_test.cpp)
