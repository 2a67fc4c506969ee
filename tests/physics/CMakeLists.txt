raytrace_test(physics SOURCES physics_test.cpp)
