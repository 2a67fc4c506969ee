#pragma once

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

/// A rectangle of the stored array, whose columns vary fastest.
struct Tile {
  std::int64_t row = 0, column = 0;
  std::int64_t rows = 0, columns = 0;
};

/// Takes the values of a tile, and may change them.
using TileSink = std::function<void(const Tile&, std::span<double>)>;

struct StoredGrid {
  std::string description;  ///< for the log
  StoredAxis slow, fast;
  std::optional<bool> depth_fastest;  ///< if the file or its format says
  bool fortran_order = false;         ///< the array's first index is the fast one
  bool bare = false;                  ///< a mere list of values, shaped by the survey
  bool float64 = false;
  std::optional<std::string> units;               ///< of the values
  std::vector<std::filesystem::path> companions;  ///< other files that are read
  std::function<void(const TileSink&)> stream;    ///< passes on every value once
};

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

/// A mere list of `count` values, in the survey's `shape` and `axes`.
StoredGrid shape_list(const GridRequest& request, std::int64_t count);

/// The survey's count for the slow or fast index of a format that has depth fastest.
std::optional<std::int64_t> requested_count(const GridRequest& request, bool fast);

/// Refuses counts too small to interpolate or past the limits of a grid. Products of the rest are safe.
void check_counts(const std::filesystem::path& file, std::int64_t first, std::int64_t second);

/// Reads tiles of a handy size whose sides are multiples of `grain`'s.
void stream_tiles(const Tile& whole, const Tile& grain, const TileSink& read, const TileSink& sink);

/// Makes the grid stream the values that `for_each_value` passes, one by one, to its argument.
void stream_list(StoredGrid& grid,
                 const std::function<void(const std::function<void(double)>&)>& for_each_value);

/// Makes the grid stream binary rows, each starting at the offset that `row_offset` gives.
void stream_binary_rows(StoredGrid& grid, const std::shared_ptr<const BinaryFile>& file, Encoding encoding,
                        const std::function<std::int64_t(std::int64_t)>& row_offset);

/// The same for rows that follow each other from `offset` to the file's end.
void stream_binary_array(StoredGrid& grid, const std::shared_ptr<const BinaryFile>& file, Encoding encoding,
                         std::int64_t offset);

}  // namespace raytrace::formats
