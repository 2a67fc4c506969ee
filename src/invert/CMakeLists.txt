raytrace_library(invert
  SOURCES coverage.cpp descent.cpp linearisation.cpp preconditioner.cpp roughness.cpp step_space.cpp
          unknown_limits.cpp uniform_step.cpp verdict.cpp weight_scale.cpp
  USES raytrace_result)
target_link_libraries(raytrace_invert PRIVATE Eigen3::Eigen)
