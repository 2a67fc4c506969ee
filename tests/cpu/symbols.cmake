# Fails if OBJECTS define anything that the linker could use elsewhere, other than the entry points of the engines
# and of the sweep.
execute_process(COMMAND ${NM} --defined-only --extern-only --demangle --print-file-name ${OBJECTS}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
set(entry "[^\n]* T [a-z *]+ raytrace::cpu::(trace_on_engine|single_rays_on_engine|sweep_with)<[^\n]*\n")
if(NOT symbols MATCHES "${entry}")
  message(FATAL_ERROR "${OBJECTS} define no engine:\n${symbols}")
endif()
string(REGEX REPLACE "${entry}" "" others "${symbols}")
if(NOT others STREQUAL "")
  message(FATAL_ERROR "A CPU without these objects' instructions could be made to run these. "
                      "Inline them or make them local:\n${others}")
endif()
