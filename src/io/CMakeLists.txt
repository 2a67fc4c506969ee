raytrace_library(io
  SOURCES checkpoint.cpp container.cpp destination.cpp file.cpp hdf5_objects.cpp layout_storage.cpp lock.cpp
          record.cpp result_file.cpp result_writer.cpp shard.cpp staged_file.cpp summary.cpp write_back.cpp
  USES raytrace_trace raytrace_hdf5 hdf5::hdf5_hl)
