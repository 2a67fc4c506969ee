option(RAYTRACE_WIDE_SIMD "Also build the AVX2 and AVX-512 loops; without them a build is quicker and rays slower" ON)

raytrace_library(cpu SOURCES backend.cpp USES raytrace_base)

# Objects for one instruction set; backend.cpp picks one at run time. They are always optimised, since only
# inlining keeps one set's instructions out of another's functions.
function(raytrace_objects name set)
  cmake_parse_arguments(ARG "" "" "SOURCES;OPTIONS" ${ARGN})
  add_library(raytrace_${name} OBJECT ${ARG_SOURCES})
  set_target_properties(raytrace_${name} PROPERTIES UNITY_BUILD_BATCH_SIZE 5)  # so that cores share the engines
  target_link_libraries(raytrace_${name} PRIVATE raytrace_options)
  target_compile_definitions(raytrace_${name} PRIVATE RAYTRACE_INSTRUCTIONS=${set})
  target_compile_options(raytrace_${name} PRIVATE -O2 -fno-exceptions -Wno-psabi ${ARG_OPTIONS})
  target_sources(raytrace_cpu PRIVATE $<TARGET_OBJECTS:raytrace_${name}>)
endfunction()

raytrace_engine_sources(packets engine.cpp)
raytrace_engine_sources(single_rays single_ray.cpp)
# With no product fused into a sum, lanes and single numbers get the same bits, as the GPU does.
set_source_files_properties(sweep.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
# On x86 GCC does not schedule for register pressure unless asked.
set(scheduled "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns>" "$<$<CXX_COMPILER_ID:GNU>:-fsched-pressure>")

# Sanitized builds do not inline.
if(RAYTRACE_WIDE_SIMD AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND NOT RAYTRACE_SANITIZE)
  target_compile_definitions(raytrace_cpu PRIVATE RAYTRACE_WIDE_SIMD)
  set(avx2 -mavx2 -mfma -mbmi -ffp-contract=fast)
  set(avx512 ${avx2} -mavx512f -mavx512dq -mavx512vl)
  raytrace_objects(avx2_rays avx2 SOURCES ${single_rays} OPTIONS ${avx2})
  raytrace_objects(avx2 avx2 SOURCES ${packets} sweep.cpp OPTIONS ${avx2} ${scheduled})
  raytrace_objects(avx512 avx512 SOURCES ${packets} sweep.cpp OPTIONS ${avx512} ${scheduled})
  # Beside those the baseline serves only CPUs from before 2013, and is not worth a long build.
  raytrace_objects(baseline_rays baseline SOURCES ${single_rays} OPTIONS -O1 -DRAYTRACE_INLINE_LESS)
  raytrace_objects(baseline baseline SOURCES ${packets} OPTIONS -DRAYTRACE_INLINE_LESS)
  raytrace_objects(baseline_sweep baseline SOURCES sweep.cpp OPTIONS ${scheduled})
else()
  raytrace_objects(baseline_rays baseline SOURCES ${single_rays})
  raytrace_objects(baseline baseline SOURCES ${packets} sweep.cpp OPTIONS ${scheduled})
endif()
