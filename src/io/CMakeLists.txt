raytrace_library(io
  SOURCES checkpoint.cpp container.cpp destination.cpp export.cpp export_csv.cpp export_rsf.cpp export_segy.cpp
          export_vtk.cpp file.cpp hdf5_objects.cpp layout_storage.cpp lock.cpp merge.cpp merge_plan.cpp record.cpp
          result_file.cpp result_writer.cpp shard.cpp shard_set.cpp staged_file.cpp summary.cpp write_back.cpp
  USES raytrace_trace raytrace_hdf5 hdf5::hdf5_hl)
