# Libraries from a module or a conda environment are still found after installing.
set_target_properties(raytrace PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

# A wheel gets its Python files from pyproject.toml.
if(SKBUILD)
  install(TARGETS raytrace DESTINATION ${SKBUILD_SCRIPTS_DIR})
  install(TARGETS _core DESTINATION raytrace)
  return()
endif()

# The program finds the plotter by its own position (app/plot.cpp), so an installation can be moved.
set(shared share/raytrace)
install(TARGETS raytrace DESTINATION bin)
install(FILES scripts/plot.py DESTINATION ${shared})
install(DIRECTORY app/python/raytrace DESTINATION ${shared} FILES_MATCHING PATTERN *.py PATTERN __pycache__ EXCLUDE)
install(DIRECTORY configs scripts/slurm DESTINATION ${shared} USE_SOURCE_PERMISSIONS
        PATTERN *.h5 EXCLUDE PATTERN *.png EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES README.md DESTINATION share/doc/raytrace)
install(DIRECTORY docs DESTINATION share/doc/raytrace)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/scripts ${PROJECT_BINARY_DIR}/plotter SYMBOLIC)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS AND NOT DEFINED ENV{CONDA_PREFIX})
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_CONTACT "The raytrace developers" CACHE STRING "The packages' maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Traces rays through 2-D and 3-D earth models and computes arrivals, traveltime tables,
coverage, tomography matrices and synthetic seismograms.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME raytrace-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libxxhash0, python3-h5py, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-scipy, python3-xarray, hdf5-tools")
include(CPack)
