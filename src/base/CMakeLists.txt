raytrace_library(base
  SOURCES encoding.cpp error.cpp log.cpp memory.cpp message.cpp parallel.cpp round_numbers.cpp stop.cpp text.cpp
    version.cpp
  USES fmt::fmt Threads::Threads)
target_link_libraries(raytrace_base PRIVATE ICU::uc)
target_compile_definitions(raytrace_base PRIVATE RAYTRACE_VERSION="${PROJECT_VERSION}")

raytrace_library(hdf5 SOURCES hdf5.cpp USES raytrace_base hdf5::hdf5)
