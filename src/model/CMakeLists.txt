# These pass over whole grids, and older compilers vectorise only at -O3.
raytrace_library(line_filters SOURCES lines.cpp smoothing.cpp spline.cpp USES raytrace_base)
target_compile_options(raytrace_line_filters PRIVATE $<$<CONFIG:Release>:-O3>)

raytrace_library(model
  SOURCES
    axis_angles.cpp bounds.cpp curve_piece.cpp directionality.cpp fields.cpp formation_ranges.cpp
    formations.cpp grid.cpp interfaces.cpp junction.cpp map_frame.cpp model.cpp nodes.cpp perturbation.cpp
    picture.cpp pinch_outs.cpp profile.cpp reflector.cpp region.cpp region3d.cpp rock.cpp rock_shapes.cpp
    scales.cpp smooth_top.cpp stability.cpp strides.cpp surfaces.cpp top.cpp vertical_axis.cpp
    volume_bounds.cpp volumes.cpp welding.cpp
  USES raytrace_line_filters raytrace_base)
