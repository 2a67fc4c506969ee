raytrace_test(math SOURCES math_test.cpp)
