#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/grids/packing.hpp"
#include "formats/grids/stored_grid.hpp"

/// What HDF5, netCDF and a front end's labelled arrays share: attributes and coordinates, after the CF
/// conventions.
namespace raytrace::formats {

struct Dimension {
  std::string name;
  std::vector<double> coordinates;  ///< or empty
  Attributes attributes;
};

/// What a dimension's name and attributes say of it.
struct AxisLabel {
  char direction = '?';
  bool upward = false;
  std::string units;           ///< or empty
  bool numbers_lines = false;  ///< its coordinates are inline or crossline numbers
};

AxisLabel label_of(const Dimension& dimension);

/// The directions of an array's indices; empty unless the labels settle them. In a section only depth need be
/// labelled, as the other index is x whatever its name.
std::string labelled_order(const std::vector<AxisLabel>& labels, std::string_view directions);

/// Whether the attributes of a surface say that it holds elevations, or depths.
std::optional<bool> stated_upward(const Attributes& attributes);

/// With its coordinates unpacked, and as they were written before any rounding to float32.
StoredAxis labelled_axis(const Dimension& dimension, std::int64_t count);

struct LabelledArray {
  std::string name;
  std::vector<std::int64_t> counts;
  std::vector<std::int64_t>
      chunk;  ///< the sides of the blocks, perhaps compressed, in which it is stored; or empty
  Attributes attributes;
  std::optional<double> default_fill;  ///< marks values never written, if no attribute does
  std::function<Dimension(std::size_t)> dimension;
  /// Fills the values of a box, given its start and counts.
  std::function<void(const std::vector<std::int64_t>&, const std::vector<std::int64_t>&, std::span<double>)>
      read;
};

/// Those along which an array has more than one value.
std::vector<std::size_t> long_indices(const std::vector<std::int64_t>& counts);
/// How many they are.
std::size_t rank_of(const std::vector<std::int64_t>& counts);
inline bool is_grid(const std::vector<std::int64_t>& counts) {
  return rank_of(counts) == 2 || rank_of(counts) == 3;
}

/// Checks the array against the size of the file that holds it. Unpacks its values; missing ones become NaN.
StoredGrid to_stored_grid(const LabelledArray& array, std::string_view format, const BinaryFile& file,
                          const GridRequest& request);

/// Refuses an array whose sides claim more bytes than the file could hold, at its best if `compressed`.
void check_file_could_hold(const BinaryFile& file, const std::string& name,
                           const std::vector<std::int64_t>& sides, std::int64_t sample_bytes,
                           bool compressed);

/// After a failure: refuses an HDF5 or netCDF-4 file in which any dataset needs a filter that we lack.
void refuse_missing_filter(const std::filesystem::path& path);

/// Refuses a file that the HDF5 library cannot open, with its reason.
void check_hdf5_opens(const std::filesystem::path& file);

/// MATLAB's version 7.3 is HDF5 with each array's indices in reverse.
StoredGrid open_matlab_hdf5(const GridRequest& request);

/// Whether an HDF5 file is marked as netCDF-4.
bool written_by_netcdf(const std::filesystem::path& file);

/// Refuses a netCDF-3 file that is smaller than its header declares. The library would allocate whatever
/// the header asks for, and read what is missing as zeros.
void check_classic_netcdf(const BinaryFile& file);

}  // namespace raytrace::formats
