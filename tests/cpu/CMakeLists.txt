if(RAYTRACE_SANITIZE)
  return()  # sanitizers add symbols of their own
endif()

foreach(instructions baseline avx2 avx512)
  if(TARGET raytrace_${instructions})
    add_test(NAME ${instructions}_symbols
             COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DOBJECT=$<TARGET_OBJECTS:raytrace_${instructions}>
                     -DFUNCTION=trace_${instructions} -P ${CMAKE_CURRENT_SOURCE_DIR}/symbols.cmake)
  endif()
endforeach()
