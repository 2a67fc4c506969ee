raytrace_library(cpu SOURCES backend.cpp USES raytrace_base)

# The packet loops, once for each instruction set; backend.cpp picks one at run time. They are always
# optimised, since only inlining keeps one set's instructions out of another's functions.
function(raytrace_instruction_set name)
  add_library(raytrace_${name} OBJECT trace_packets.cpp)
  target_link_libraries(raytrace_${name} PRIVATE raytrace_options)
  target_compile_definitions(raytrace_${name} PRIVATE RAYTRACE_TRACE_FUNCTION=trace_${name})
  target_compile_options(raytrace_${name} PRIVATE -O2 -fno-exceptions -Wno-psabi ${ARGN})
  # On x86 GCC does not schedule for register pressure unless asked.
  target_compile_options(raytrace_${name} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
  target_sources(raytrace_cpu PRIVATE $<TARGET_OBJECTS:raytrace_${name}>)
endfunction()

raytrace_instruction_set(baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT RAYTRACE_SANITIZE)  # sanitized builds do not inline
  raytrace_instruction_set(avx2 -mavx2 -mfma -mbmi -ffp-contract=fast)
  raytrace_instruction_set(avx512 -mavx512f -mavx512dq -mavx512vl -mfma -mbmi -ffp-contract=fast)
endif()
