raytrace_library(formats
  SOURCES
    binary_file.cpp refuse.cpp text_lines.cpp unit_names.cpp
    earths/earth_rows.cpp earths/earth_table.cpp earths/profile_earth.cpp earths/rayinvr.cpp
    grids/array.cpp grids/datasets.cpp grids/formula.cpp grids/fortran_records.cpp grids/grid_file.cpp
    grids/grid_format.cpp grids/hdf5_grid.cpp grids/labelled_array.cpp grids/matlab.cpp
    grids/netcdf_classic.cpp grids/netcdf_grid.cpp grids/node_table.cpp grids/npy.cpp grids/packing.cpp
    grids/placement.cpp grids/plausibility.cpp grids/raw.cpp grids/rsf.cpp grids/samples.cpp
    grids/stored_grid.cpp grids/streams.cpp grids/text_grid.cpp
    picks/pick_columns.cpp picks/pick_table.cpp picks/rayinvr_picks.cpp picks/sgt.cpp
    profiles/curves.cpp profiles/depth_table.cpp profiles/las.cpp profiles/profile.cpp
    segy/bins.cpp segy/map_fit.cpp segy/segy.cpp segy/segy_layout.cpp segy/segy_line.cpp segy/segy_volume.cpp
    segy/su.cpp segy/traces.cpp
    sps/records.cpp sps/sps.cpp
    tables/cells.cpp tables/headings.cpp tables/nulls.cpp tables/point_table.cpp tables/table.cpp
    tables/table_layout.cpp tables/time_units.cpp tables/wavelet_table.cpp
  USES raytrace_model raytrace_base raytrace_hdf5 hdf5::hdf5_hl ${MATIO_LIBRARY} ${NETCDF_LIBRARY} ${MUPARSER_LIBRARY})
target_include_directories(raytrace_formats SYSTEM PUBLIC ${NETCDF_INCLUDE_DIR}
                                                   PRIVATE ${MATIO_INCLUDE_DIR} ${MUPARSER_INCLUDE_DIR})
