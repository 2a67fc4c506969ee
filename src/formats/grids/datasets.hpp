#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "formats/grids/labelled_array.hpp"

/// Choosing among the arrays of an HDF5, netCDF or MATLAB file.
namespace raytrace::formats {

/// One of a file's 2-D and 3-D arrays.
struct Dataset {
  std::string name;
  std::vector<std::int64_t> counts;
  std::function<Dimension(std::size_t)> dimension;  ///< null if the format has no labels
};

/// The survey's `dataset`, else the only array that suits the other keys.
std::string choose_dataset(const GridRequest& request, const std::vector<Dataset>& datasets);
[[noreturn]] void refuse_dataset(const GridRequest& request, const std::vector<Dataset>& datasets);

}  // namespace raytrace::formats
