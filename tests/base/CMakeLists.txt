raytrace_test(base SOURCES message_test.cpp parallel_test.cpp text_test.cpp USES raytrace_base)
