#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "formats/segy/traces.hpp"

/// Where the traces of a SEG-Y file lie: their line numbers and their map coordinates.
namespace raytrace::formats {

using MapPoint = std::complex<double>;

struct Bin {
  std::int64_t trace = 0;
  std::array<std::int32_t, 2> numbers{};  ///< inline, crossline
};

inline constexpr const char* line_keys[] = {"inline", "crossline"};

/// One a trace, in the file's order.
std::vector<Bin> read_bins(const BinaryFile& file, const TraceLayout& layout);

/// `kind` is 0 for inlines and 1 for crosslines.
std::set<std::int32_t> line_numbers(const std::vector<Bin>& bins, int kind);
/// "18 inlines (10090 to 10158, step 4)".
std::string describe_lines(const std::set<std::int32_t>& numbers, int kind);

/// Along a crooked 2-D line both numbers may change too, but it fills little of their rectangle.
bool is_volume(const std::vector<Bin>& bins);

/// The bins' CDP, source or group coordinates, with their scalar. Empty unless they vary.
std::vector<MapPoint> read_map_points(const BinaryFile& file, const TraceLayout& layout,
                                      const std::vector<Bin>& bins, const trace_field::MapPosition& position);

bool has_angles_for_coordinates(const TraceHeader& header);
/// How far rounding may have moved one trace's coordinates against another's.
double coordinate_resolution(const TraceHeader& header);

}  // namespace raytrace::formats
