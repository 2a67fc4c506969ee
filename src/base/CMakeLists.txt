raytrace_library(base SOURCES log.cpp text.cpp USES fmt::fmt Threads::Threads)
target_link_libraries(raytrace_base PRIVATE spdlog::spdlog)
