raytrace_library(products
  SOURCES arrival.cpp arrival3d.cpp arrival_rows.cpp arrivals.cpp coverage.cpp doubts.cpp gathers.cpp
          ground_motion.cpp jacobian.cpp late_pairs.cpp missing.cpp paths.cpp peak_memory.cpp produce.cpp
          rays.cpp ricker_pulses.cpp search_budget.cpp seismogram.cpp shots.cpp spectral_pulses.cpp step_error.cpp tables.cpp
          eikonal/arrivals.cpp eikonal/least_times.cpp eikonal/paths.cpp eikonal/receiver_times.cpp
          eikonal/solver.cpp eikonal/stage.cpp eikonal/tables.cpp
  USES raytrace_search)
