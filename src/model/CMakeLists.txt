raytrace_library(model
  SOURCES axis_angles.cpp directionality.cpp rock.cpp rock_shapes.cpp stability.cpp vertical_axis.cpp
          bounds.cpp curve_piece.cpp fields.cpp formation_ranges.cpp formations.cpp grid.cpp interfaces.cpp junction.cpp
          lines.cpp model.cpp nodes.cpp perturbation.cpp pinch_outs.cpp
          picture.cpp reflector.cpp region.cpp scales.cpp smooth_top.cpp smoothing.cpp spline.cpp top.cpp
          map_frame.cpp profile.cpp region3d.cpp strides.cpp surfaces.cpp volume_bounds.cpp volumes.cpp welding.cpp
  USES raytrace_base)
# These pass over whole grids, and older compilers vectorise only at -O3.
set_source_files_properties(lines.cpp smoothing.cpp spline.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
