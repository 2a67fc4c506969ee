# Finds the system libraries. All are required, so that every build reads the same files. docs/install.md,
# environment.yml and scripts/build list them too.

# Notes a library's packages, for apt and for conda, unless the variable named by `found` is true.
function(raytrace_require found apt conda)
  if(NOT ${found})
    set(missing_apt "${missing_apt} ${apt}" PARENT_SCOPE)
    set(missing_conda "${missing_conda} ${conda}" PARENT_SCOPE)
  endif()
endfunction()

find_package(Threads REQUIRED)

find_package(CLI11 QUIET)
raytrace_require(CLI11_FOUND libcli11-dev cli11)
find_package(Eigen3 QUIET NO_MODULE)
raytrace_require(Eigen3_FOUND libeigen3-dev eigen)
find_package(fmt QUIET)
raytrace_require(fmt_FOUND libfmt-dev fmt)
find_package(HDF5 QUIET COMPONENTS C HL)
raytrace_require(HDF5_FOUND libhdf5-dev hdf5)
find_package(ICU QUIET COMPONENTS uc)
raytrace_require(ICU_FOUND libicu-dev icu)
if(fmt_FOUND)  # spdlog's package would stop without it
  find_package(spdlog QUIET)
endif()
raytrace_require(spdlog_FOUND libspdlog-dev spdlog)
find_package(yaml-cpp QUIET)
raytrace_require(yaml-cpp_FOUND libyaml-cpp-dev yaml-cpp)
if(RAYTRACE_TESTS)
  find_package(doctest QUIET)
  raytrace_require(doctest_FOUND doctest-dev doctest)
endif()

# Not every distribution gives these four a CMake package.
find_path(MATIO_INCLUDE_DIR matio.h)
find_library(MATIO_LIBRARY matio)
if(MATIO_INCLUDE_DIR AND MATIO_LIBRARY)
  set(MATIO_FOUND TRUE)
endif()
raytrace_require(MATIO_FOUND libmatio-dev libmatio)
find_path(MUPARSER_INCLUDE_DIR muParser.h)
find_library(MUPARSER_LIBRARY muparser)
if(MUPARSER_INCLUDE_DIR AND MUPARSER_LIBRARY)
  set(MUPARSER_FOUND TRUE)
endif()
raytrace_require(MUPARSER_FOUND libmuparser-dev muparser)
find_path(NETCDF_INCLUDE_DIR netcdf.h)
find_library(NETCDF_LIBRARY netcdf)
if(NETCDF_INCLUDE_DIR AND NETCDF_LIBRARY)
  set(NETCDF_FOUND TRUE)
endif()
raytrace_require(NETCDF_FOUND libnetcdf-dev libnetcdf)
find_path(XXHASH_INCLUDE_DIR xxhash.h)  # used as a header alone
raytrace_require(XXHASH_INCLUDE_DIR libxxhash-dev xxhash)

if(missing_apt)
  message(FATAL_ERROR
    "Some libraries that raytrace needs are missing. Install them, then try again.\n"
    "On Debian or Ubuntu:\n"
    "  sudo apt-get install${missing_apt}\n"
    "With conda, in the active environment:\n"
    "  conda install --channel conda-forge${missing_conda}\n"
    "If they are installed elsewhere, add that folder to CMAKE_PREFIX_PATH.")
endif()
