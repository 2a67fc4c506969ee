add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC doctest::doctest raytrace_options)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
# Optimising the tests' own code would only lengthen the build. They run with the headers' preconditions on.
target_compile_options(test_main PUBLIC -O0 -UNDEBUG)

# One test program a folder: raytrace_test(NAME SOURCES ... USES ...).
function(raytrace_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;USES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE test_main ${ARG_USES})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(folder base math physics kernels model formats input run search products cpu store session)
  add_subdirectory(${folder})
endforeach()

option(RAYTRACE_FUZZ "Build the libFuzzer programs for the file parsers (needs clang)" OFF)
if(RAYTRACE_FUZZ)
  add_subdirectory(fuzz)
endif()
