# Everything needed to build, test and plot without root. See docs/install.md.
name: raytrace
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - c-compiler
  - cxx-compiler
  - cmake>=3.22
  - ninja
  # The program's libraries
  - cli11
  - eigen
  - fmt
  - hdf5=*=nompi*
  - icu
  - libmatio
  - libnetcdf
  - muparser
  - spdlog>=1.11  # older builds carry their own, clashing copy of fmt
  - xxhash
  - yaml-cpp
  # raytrace plot
  - python>=3.10
  - h5py
  - matplotlib-base
  # Tests and examples
  - doctest
  - h5netcdf
  - netcdf4
  - pytest
  - pytest-xdist
  - pyyaml
  - scipy
  - xarray
