find_package(CLI11 REQUIRED)

add_executable(raytrace backends.cpp check.cpp command_line.cpp export.cpp info.cpp main.cpp merge.cpp plot.cpp
               progress.cpp run.cpp)
target_link_libraries(raytrace PRIVATE raytrace_products raytrace_io raytrace_cpu raytrace_cuda CLI11::CLI11)
set_target_properties(raytrace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)
