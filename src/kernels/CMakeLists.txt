# Kernels are headers. The backends compile them, a source for each medium in the list of engines.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS engines.hpp)

# Sets `result` to one source for each medium, named after it. For each of its engines, that defines
# RAYTRACE_ENGINE as the index and includes `file`. They then share the medium's called functions.
function(raytrace_engine_sources result file)
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/engines.hpp header)
  string(REGEX MATCHALL "\n +Engine<physics::[^>]*" media "${header}")
  cmake_path(GET file STEM stem)
  cmake_path(GET file EXTENSION extension)
  set(index 0)
  set(names)
  foreach(medium IN LISTS media)
    string(REGEX REPLACE "\n +Engine<|physics::" "" medium "${medium}")
    string(MAKE_C_IDENTIFIER "${stem} ${medium}" name)
    list(PREPEND names ${name})  # the general engines, which take longest, start first
    string(APPEND ${name} "#define RAYTRACE_ENGINE ${index}\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/${file}\"\n"
                          "#undef RAYTRACE_ENGINE\n")
    math(EXPR index "${index} + 1")
  endforeach()
  list(REMOVE_DUPLICATES names)
  set(sources)
  foreach(name IN LISTS names)
    list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${name}${extension})
    file(CONFIGURE OUTPUT ${name}${extension} CONTENT "${${name}}")
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()
