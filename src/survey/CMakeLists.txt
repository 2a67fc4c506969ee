raytrace_library(survey
  SOURCES digest.cpp earth.cpp earth_table_model.cpp extent.cpp field.cpp grid_field.cpp grid_source.cpp
          layers.cpp output.cpp overrides.cpp pairs.cpp phases.cpp points.cpp rayinvr_model.cpp resolved.cpp
          section.cpp sequence.cpp stations.cpp survey.cpp tops.cpp trace.cpp value.cpp yaml_reader.cpp
  USES raytrace_formats raytrace_model)

find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
target_include_directories(raytrace_survey SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# The target gained its namespace in yaml-cpp 0.8.
target_link_libraries(raytrace_survey PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
