raytrace_test(store SOURCES checkpoint_test.cpp store_test.cpp USES raytrace_store)

# Preloaded into the program by the tests in tests/cli.
add_library(fault_shim MODULE fault_shim.cpp)
target_link_libraries(fault_shim PRIVATE raytrace_options ${CMAKE_DL_LIBS})
