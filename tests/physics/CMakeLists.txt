raytrace_test(physics SOURCES anisotropy_test.cpp coefficients_test.cpp physics_test.cpp)
