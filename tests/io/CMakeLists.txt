raytrace_test(io SOURCES store_test.cpp USES raytrace_io)

# Preloaded into the program by the tests in tests/cli.
add_library(fault_shim MODULE fault_shim.cpp)
target_link_libraries(fault_shim PRIVATE raytrace_options ${CMAKE_DL_LIBS})
