# One libFuzzer program a parser. Needs clang; tests/fuzz/run builds and runs them all.
target_compile_options(raytrace_formats PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(raytrace_formats INTERFACE -fsanitize=fuzzer-no-link)
add_custom_target(fuzzers)

function(raytrace_fuzzers harness)
  foreach(target ${ARGN})
    add_executable(fuzz_${target} ${harness})
    target_compile_definitions(fuzz_${target} PRIVATE FUZZ_TARGET="${target}")
    target_include_directories(fuzz_${target} PRIVATE ..)
    target_link_libraries(fuzz_${target} PRIVATE raytrace_formats)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${target})
  endforeach()
endfunction()

raytrace_fuzzers(grid.cpp detect netcdf npy raw rsf segy su text)
raytrace_fuzzers(table.cpp earth points profile rayinvr sps wavelet)
raytrace_fuzzers(picks.cpp pick_table sgt tx)
