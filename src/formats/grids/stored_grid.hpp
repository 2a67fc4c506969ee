#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/binary_file.hpp"
#include "formats/grids/grid_file.hpp"
#include "formats/grids/samples.hpp"

/// What every grid format comes down to: a description from its header, and a stream of values.
namespace raytrace::formats {

/// What a file says of one index of its array.
struct StoredAxis {
  std::int64_t count = 0;
  std::optional<double> origin;
  std::optional<double> spacing;    ///< negative on a descending axis
  std::vector<double> coordinates;  ///< of every node, in place of origin and spacing; or empty
  double resolution = 0;            ///< to which the coordinates were rounded
  std::vector<double> slots;        ///< where nodes are missing: each one's position in spacings; or empty
  std::optional<LengthUnit> unit;   ///< none: the survey's
  bool upward = false;              ///< the coordinates are elevations
  std::string doubt;                ///< why the file's positions cannot be used, if so

  /// Doubts the axis if the name is neither empty nor a length's.
  void set_unit(std::string_view name);
};

/// Planes, rows and columns, which vary fastest. A 2-D array is one plane.
using Sides = std::array<std::int64_t, 3>;

/// The last two or three of an array's sides, with `missing` for the planes of a 2-D one.
Sides as_sides(const std::vector<std::int64_t>& sides, std::int64_t missing = 1);

/// A box of the stored array.
struct Tile {
  Sides start, count;

  std::int64_t size() const { return count[0] * count[1] * count[2]; }
};

using TileVisit = std::function<void(const Tile&, std::span<double>)>;

struct TileSink {
  TileVisit take;           ///< may change the values
  std::int64_t planes = 1;  ///< in a tile, for it to be stored in whole cache lines
};

/// Where a volume's corners lie on a map: its first node, and from there to the last along x and along y.
struct MapOutline {
  std::complex<double> corner, along_x, along_y;
};

struct StoredGrid {
  std::string description;       ///< for the log
  std::vector<StoredAxis> axes;  ///< two or three, the slowest first
  std::string order;             ///< their directions, if the file or its format says
  bool fortran_order = false;    ///< the array's first index is the fast one
  bool bare = false;             ///< shaped by the survey, so `order` is only a default
  bool float64 = false;
  std::optional<std::string> units;  ///< of the values
  std::string name;                  ///< of the values, if the file has one for them
  std::optional<bool> upward;        ///< whether the file says that they are elevations
  std::optional<MapOutline> outline;
  std::vector<std::filesystem::path> companions;  ///< other files that are read
  std::function<void(const TileSink&)> stream;    ///< passes on every value once

  std::vector<std::int64_t> counts() const;
  /// Safe once check_counts has passed them.
  std::int64_t size() const { return Tile{.count = as_sides(counts())}.size(); }
};

/// Axes of which nothing else is known.
std::vector<StoredAxis> counted_axes(const std::vector<std::int64_t>& counts);

/// "5 x 4 x 6".
std::string shape_text(const std::vector<std::int64_t>& counts);

/// Turns labels, one an index with '?' for none, into an order of `directions`. A label that two indices
/// share counts for neither, and the last direction goes to the last index left. Others stay '?'.
std::string order_by_labels(std::string labels, std::string_view directions);

/// True for "surface_elevation", false for "depth to basement", and none for a lower-case name that says
/// neither.
std::optional<bool> speaks_of_elevation(std::string_view name);

/// Whether a surface's values are elevations, by what its file states or else by their name. None for a name,
/// such as "topo" or "time", that is not surely a depth.
std::optional<bool> holds_elevations(std::string_view name, std::optional<bool> stated);

/// Each reads a header, and checks that the file can hold the array that it declares.
StoredGrid open_array(const GridRequest& request);
StoredGrid open_raw(const GridRequest& request);
StoredGrid open_text(const GridRequest& request);
StoredGrid open_npy(const GridRequest& request);
StoredGrid open_hdf5(const GridRequest& request);
StoredGrid open_netcdf(const GridRequest& request);
StoredGrid open_matlab(const GridRequest& request);
StoredGrid open_rsf(const GridRequest& request);
StoredGrid open_segy(const GridRequest& request);
StoredGrid open_su(const GridRequest& request);

inline constexpr std::string_view npy_signature = "\x93NUMPY";
inline constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1A\n";
/// The bytes before that signature in a MATLAB 7.3 file.
inline constexpr std::int64_t matlab_preamble = 512;
/// Ends an RSF header that is followed by its data.
inline constexpr std::string_view rsf_data_mark = "\x0C\x0C\x04";

/// Whether the file holds the survey's `shape` of its `dtype`, and nothing else.
bool is_size_of_raw(const BinaryFile& file, const GridRequest& request);

/// The survey's `shape`, x first; empty unless it is whole.
std::vector<std::int64_t> requested_shape(const GridRequest& request);
/// Their product, which cannot overflow.
double count_nodes(const std::vector<std::int64_t>& counts);

/// A mere list of `count` values, in the survey's `shape` and `axes`.
StoredGrid shape_list(const GridRequest& request, std::int64_t count);

/// The survey's count for the samples of a trace.
std::optional<std::int64_t> requested_samples(const GridRequest& request);

/// Refuses counts too small to interpolate or past the limits of a grid. Products of the rest are safe.
void check_counts(const std::filesystem::path& file, const std::vector<std::int64_t>& counts);

}  // namespace raytrace::formats
