set(RAYTRACE_CUDA AUTO CACHE STRING "Build the GPU backend: ON, OFF, or AUTO if a CUDA toolkit is found")
option(RAYTRACE_CUDA_ALL_ARCHITECTURES "Build for every GPU that the toolkit knows, from the V100 up" OFF)

set(toolkit_found FALSE)
if(NOT RAYTRACE_CUDA STREQUAL "OFF")
  # CUDAARCHS is cached as CMake would, and then hidden from it: it fails on a word that it does not know.
  if(NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures")
    unset(ENV{CUDAARCHS})
  endif()
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE banner)
    if(banner MATCHES "release ([0-9]+)" AND CMAKE_MATCH_1 GREATER_EQUAL 12)  # the first with C++20
      set(toolkit_found TRUE)
    endif()
  endif()
endif()

if(NOT toolkit_found)
  if(RAYTRACE_CUDA STREQUAL "ON")
    message(FATAL_ERROR "No working nvcc from CUDA 12 or later: put it on the PATH, or set RAYTRACE_CUDA=OFF")
  endif()
  message(STATUS "raytrace: building without the GPU backend (it needs nvcc from CUDA 12 or later)")
  raytrace_library(cuda SOURCES absent.cpp USES raytrace_base)
  target_include_directories(raytrace_cuda INTERFACE ${PROJECT_SOURCE_DIR})
  return()
endif()

include(architectures.cmake)
# A plain variable, so the next configure chooses again. No other is set: enable_language sees ours, and in
# CMake 3.22 appends to one called `architectures`.
raytrace_cuda_architectures(CMAKE_CUDA_ARCHITECTURES)
message(STATUS "raytrace: building the GPU backend for ${CMAKE_CUDA_ARCHITECTURES}")
enable_language(CUDA)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # CMake before 3.25.2 does not know the flag
find_package(CUDAToolkit REQUIRED)

# The static runtime looks for a driver only when asked, so the program also starts where there is none.
raytrace_engine_sources(engines engine.cu)
raytrace_library(cuda SOURCES ${engines} passes.cu sweep.cu backend.cpp check.cpp queue.cpp
                 USES raytrace_base CUDA::cudart_static)
set_source_files_properties(sweep.cu PROPERTIES COMPILE_OPTIONS --fmad=false)  # for the CPU's bits

# ptxas compiles a called function anew for each kernel. The largest engines are nearly all such calls, and
# assemble several times faster if their kernels share one copy. That would cost those in float32 a tenth.
include(CheckCompilerFlag)
check_compiler_flag(CUDA -Xptxas=--cloning=no RAYTRACE_PTXAS_SHARES_CALLS)
if(RAYTRACE_PTXAS_SHARES_CALLS)
  list(FILTER engines INCLUDE REGEX "/engine_Layered[^/]*double[^/]*$")
  set_source_files_properties(${engines} PROPERTIES COMPILE_OPTIONS -Xptxas=--cloning=no)
endif()

# With no card here: one PTX, which is both kept and assembled. CMake would compile the source for each.
if(CMAKE_CUDA_ARCHITECTURES MATCHES "^([0-9]+)-virtual;([0-9]+)-real$" AND CMAKE_MATCH_1 LESS CMAKE_MATCH_2)
  set_target_properties(raytrace_cuda PROPERTIES CUDA_ARCHITECTURES OFF)
  set(ptx compute_${CMAKE_MATCH_1})
  target_compile_options(raytrace_cuda PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--generate-code=arch=${ptx},code=[${ptx},sm_${CMAKE_MATCH_2}]>")
endif()

target_include_directories(raytrace_cuda INTERFACE ${PROJECT_SOURCE_DIR})
set_target_properties(raytrace_cuda PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY None)
target_compile_options(raytrace_cuda PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:--threads=0>
  $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${RAYTRACE_WERROR}>>:--Werror=all-warnings>)
