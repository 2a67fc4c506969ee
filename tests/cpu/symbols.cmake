# Fails if OBJECT defines anything that the linker could use elsewhere, other than FUNCTION.
execute_process(COMMAND ${NM} --defined-only --extern-only --demangle ${OBJECT}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
set(entry "[0-9a-f]+ T raytrace::cpu::${FUNCTION}\\([^\n]*\n")
if(NOT symbols MATCHES "${entry}")
  message(FATAL_ERROR "${OBJECT} does not define ${FUNCTION}:\n${symbols}")
endif()
string(REGEX REPLACE "${entry}" "" others "${symbols}")
if(NOT others STREQUAL "")
  message(FATAL_ERROR "A CPU without this object's instructions could be made to run these. "
                      "Inline them or make them local:\n${others}")
endif()
