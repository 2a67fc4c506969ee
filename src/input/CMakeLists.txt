raytrace_library(input COLD
  SOURCES
    anisotropy.cpp arrays.cpp cusps.cpp digest.cpp draft.cpp earth.cpp earth_table_model.cpp extent.cpp
    field.cpp grid_field.cpp grid_source.cpp inversion.cpp layers.cpp layers3d.cpp load.cpp look_up.cpp
    output.cpp overrides.cpp pairs.cpp perturbation.cpp phase_names.cpp phases.cpp pick_lists.cpp
    pick_phases.cpp pick_source.cpp picks.cpp point_axes.cpp points.cpp profile_field.cpp rayinvr_model.cpp
    reflectors.cpp resolved.cpp section.cpp sequence.cpp spacing.cpp sps_pairs.cpp station_top.cpp
    surfaces.cpp take_offs.cpp tops.cpp trace.cpp value.cpp wavelet.cpp yaml_quotes.cpp yaml_reader.cpp
  USES raytrace_survey raytrace_formats)
# Whole grids pass through it.
set_source_files_properties(digest.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
target_include_directories(raytrace_input SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
# The target gained its namespace in yaml-cpp 0.8.
target_link_libraries(raytrace_input PRIVATE $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
