# Kernels are headers. The backends compile them, a source for each engine of the list.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS engines.hpp)

# Sets `result` to one source for each engine. Each defines RAYTRACE_ENGINE as its index and includes `file`,
# and has its line of the list as the property ENGINE.
function(raytrace_engine_sources result file)
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/engines.hpp header)
  string(REGEX MATCHALL "\n +Engine<[^;\n]*" engines "${header}")
  list(LENGTH engines count)
  cmake_path(GET file STEM stem)
  cmake_path(GET file EXTENSION extension)
  set(body ${CMAKE_CURRENT_SOURCE_DIR}/${file})
  set(sources)
  foreach(number RANGE 1 ${count})
    math(EXPR index "${count} - ${number}")  # the general engines, which take longest, start first
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${stem}_${index}${extension})
    file(CONFIGURE OUTPUT ${source}
         CONTENT "#define RAYTRACE_ENGINE ${index}\n#include \"${body}\"\n#undef RAYTRACE_ENGINE\n")
    list(GET engines ${index} line)
    set_source_files_properties(${source} PROPERTIES ENGINE "${line}")
    list(APPEND sources ${source})
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()
