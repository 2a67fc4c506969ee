#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "formats/grids/stored_grid.hpp"

/// What HDF5, netCDF and a front end's labelled arrays share: attributes and coordinates, after the CF
/// conventions.
namespace raytrace::formats {

struct Attributes {
  std::function<std::string(const char*)> text = [](const char*) { return std::string(); };
  std::function<std::optional<double>(const char*)> number = [](const char*) {
    return std::optional<double>();
  };
};

/// How stored numbers stand for values.
struct Packing {
  double scale, offset;
  std::optional<double> fill, missing;

  explicit Packing(const Attributes& attributes);

  bool changes_values() const { return scale != 1 || offset != 0 || fill || missing; }
  /// Missing values become NaN.
  void unpack(std::span<double> values) const;
};

struct Dimension {
  std::string name;
  std::vector<double> coordinates;  ///< or empty
  bool float32 = false;             ///< how they were stored
  Attributes attributes;
};

/// What a dimension's name and attributes say of it.
struct AxisLabel {
  bool vertical = false;
  bool upward = false;
  std::string units;  ///< or empty
};

AxisLabel label_of(const Dimension& dimension);

/// With its coordinates unpacked, and as they were written before any rounding to float32.
StoredAxis labelled_axis(const Dimension& dimension, std::int64_t count);

struct LabelledArray {
  std::string name;
  std::vector<std::int64_t> counts;
  std::vector<std::int64_t>
      chunk;  ///< the sides of the blocks, perhaps compressed, in which it is stored; or empty
  std::int64_t sample_bytes = 4;
  bool float64 = false;
  Attributes attributes;
  std::optional<double> default_fill;  ///< marks values never written, if no attribute does
  std::function<Dimension(std::size_t)> dimension;
  /// Fills the values of a box, given its start and counts.
  std::function<void(const std::vector<std::int64_t>&, const std::vector<std::int64_t>&, std::span<double>)>
      read;
};

/// Whether just two of the counts are not 1.
bool is_section(const std::vector<std::int64_t>& counts);

/// The survey's `dataset`, else the only one of the file's 2-D arrays.
std::string choose_dataset(const GridRequest& request, const std::vector<std::string>& sections);
[[noreturn]] void refuse_dataset(const GridRequest& request, const std::vector<std::string>& sections);

/// Checks the array against the size of the file that holds it. Unpacks its values; missing ones become NaN.
StoredGrid to_stored_grid(const LabelledArray& array, std::string_view format, const BinaryFile& file);

/// Whether an HDF5 file is marked as netCDF-4.
bool written_by_netcdf(const std::filesystem::path& file);

/// Refuses a netCDF-3 file that is smaller than its header declares. The library would allocate whatever
/// the header asks for, and read what is missing as zeros.
void check_classic_netcdf(const BinaryFile& file);

}  // namespace raytrace::formats
