raytrace_library(base SOURCES encoding.cpp memory.cpp message.cpp parallel.cpp round_numbers.cpp text.cpp
                 USES fmt::fmt Threads::Threads)
target_link_libraries(raytrace_base PRIVATE ICU::uc)

target_sources(raytrace_base PRIVATE stop.cpp version.cpp)
set_source_files_properties(version.cpp PROPERTIES COMPILE_DEFINITIONS RAYTRACE_VERSION="${PROJECT_VERSION}")

raytrace_library(hdf5 SOURCES hdf5.cpp USES raytrace_base hdf5::hdf5)
