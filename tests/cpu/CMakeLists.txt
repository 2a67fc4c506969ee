raytrace_test(cpu SOURCES packet_loop_test.cpp)
target_compile_options(test_cpu PRIVATE -ffp-contract=off -Wno-psabi)

if(RAYTRACE_SANITIZE)
  return()  # sanitizers add symbols of their own
endif()

foreach(instructions avx2_rays avx2 avx512)
  if(TARGET raytrace_${instructions})
    add_test(NAME ${instructions}_symbols
             COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:raytrace_${instructions}>"
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/symbols.cmake)
  endif()
endforeach()
