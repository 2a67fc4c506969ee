raytrace_test(products SOURCES seismogram_test.cpp USES raytrace_products)
