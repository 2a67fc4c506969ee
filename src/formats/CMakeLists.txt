raytrace_library(formats
  SOURCES
    binary_file.cpp cells.cpp earth_table.cpp formula.cpp grid_file.cpp grid_format.cpp hdf5_grid.cpp headings.cpp
    labelled_array.cpp netcdf_classic.cpp netcdf_grid.cpp npy.cpp placement.cpp plausibility.cpp point_table.cpp
    raw.cpp rayinvr.cpp rsf.cpp samples.cpp segy.cpp segy_layout.cpp segy_line.cpp stored_grid.cpp su.cpp table.cpp
    table_layout.cpp text_grid.cpp text_lines.cpp traces.cpp unit_names.cpp
  USES raytrace_model raytrace_base raytrace_hdf5 hdf5::hdf5_hl)

# Without one of these the build goes on, and what needs it tells the user what to install.
# They are found by header and library because Debian's CMake package for segyio is broken.
function(raytrace_optional_library name header needed_for)
  string(TOUPPER ${name} upper)
  option(RAYTRACE_${upper} "Use ${name}, if it is installed, for ${needed_for}" ON)
  find_path(${upper}_INCLUDE_DIR ${header})
  find_library(${upper}_LIBRARY ${name})
  if(RAYTRACE_${upper} AND ${upper}_INCLUDE_DIR AND ${upper}_LIBRARY)
    target_include_directories(raytrace_formats SYSTEM PUBLIC ${${upper}_INCLUDE_DIR})
    target_link_libraries(raytrace_formats PUBLIC ${${upper}_LIBRARY})
    target_compile_definitions(raytrace_formats PUBLIC RAYTRACE_HAS_${upper})
  else()
    message(STATUS "Building without ${name}: no ${needed_for}")
  endif()
endfunction()

raytrace_optional_library(segyio segyio/segy.h "IBM floats in SEG-Y")
raytrace_optional_library(netcdf netcdf.h "netCDF grids")
raytrace_optional_library(muparser muParser.h "formula fields")
