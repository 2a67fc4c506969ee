# What the Python module shares with the program: the choices that environment variables make.
raytrace_library(environment COLD SOURCES ranks.cpp tracing_options.cpp USES raytrace_session)

add_executable(raytrace check.cpp command_line.cpp devices.cpp export.cpp info.cpp layer_table.cpp main.cpp merge.cpp
               plot.cpp process.cpp progress.cpp run.cpp spelling.cpp survey_file.cpp)
target_link_libraries(raytrace PRIVATE raytrace_environment raytrace_export spdlog::spdlog CLI11::CLI11)
target_compile_options(raytrace PRIVATE ${cold})
set_target_properties(raytrace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_UNITY_BUILD_INCLUSION ON)

if(RAYTRACE_PYTHON_MODULE)
  add_subdirectory(python)
endif()
