raytrace_library(store COLD
  SOURCES checkpoint.cpp checkpoint_v1.cpp checksum.cpp container.cpp destination.cpp file.cpp hdf5_objects.cpp
          layout_storage.cpp lock.cpp lock_owner.cpp merge.cpp merge_plan.cpp result_file.cpp result_writer.cpp
          seal.cpp shard.cpp shard_set.cpp staged_file.cpp summary.cpp write_back.cpp
  USES raytrace_result raytrace_hdf5 hdf5::hdf5_hl)
# Every value passes through it, and xxHash is half as fast again at -O3.
set_source_files_properties(checksum.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
target_include_directories(raytrace_store SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
