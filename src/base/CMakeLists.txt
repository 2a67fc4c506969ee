raytrace_library(base SOURCES log.cpp USES fmt::fmt Threads::Threads)
target_link_libraries(raytrace_base PRIVATE spdlog::spdlog)
