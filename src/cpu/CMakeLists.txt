option(RAYTRACE_WIDE_SIMD "Also build the AVX2 and AVX-512 loops; without them a build is quicker and rays slower" ON)

raytrace_library(cpu SOURCES backend.cpp USES raytrace_base)

# The packet loops, a source for each engine, built for each instruction set; backend.cpp picks one at run time. They are
# always optimised, since only inlining keeps one set's instructions out of another's functions.
function(raytrace_instruction_set name)
  raytrace_engine_sources(sources engine.cpp)
  add_library(raytrace_${name} OBJECT ${sources} sweep.cpp)
  set_target_properties(raytrace_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 4)  # so that cores share the engines
  target_link_libraries(raytrace_${name} PRIVATE raytrace_options)
  target_compile_definitions(raytrace_${name} PRIVATE RAYTRACE_INSTRUCTIONS=${name})
  target_compile_options(raytrace_${name} PRIVATE -O2 -fno-exceptions -Wno-psabi ${ARGN})
  # On x86 GCC does not schedule for register pressure unless asked.
  target_compile_options(raytrace_${name} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
  target_sources(raytrace_cpu PRIVATE $<TARGET_OBJECTS:raytrace_${name}>)
endfunction()

# With no product fused into a sum, lanes and single numbers get the same bits, as the GPU does.
set_source_files_properties(sweep.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

raytrace_instruction_set(baseline)
# Sanitized builds do not inline.
if(RAYTRACE_WIDE_SIMD AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT RAYTRACE_SANITIZE)
  target_compile_definitions(raytrace_cpu PRIVATE RAYTRACE_WIDE_SIMD)
  raytrace_instruction_set(avx2 -mavx2 -mfma -mbmi -ffp-contract=fast)
  raytrace_instruction_set(avx512 -mavx512f -mavx512dq -mavx512vl -mfma -mbmi -ffp-contract=fast)
endif()
