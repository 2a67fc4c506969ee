#include "formats/segy/bins.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace raytrace::formats {
namespace {

/// A negative scalar divides.
double scaled_coordinate(const TraceHeader& header, double stored) {
  const double scalar = header.at(trace_field::coordinate_scalar);
  return scalar < 0 ? stored / -scalar : stored * std::max(scalar, 1.0);
}

}  // namespace

/// Before revision 1 gave line numbers their own fields, writers put them in the record and ensemble numbers.
std::vector<Bin> read_bins(const BinaryFile& file, const TraceLayout& layout) {
  std::vector<Bin> standard, older;
  bool numbered = false;
  for (std::int64_t trace = 0; trace < layout.count(); ++trace) {
    const TraceHeader header = layout.header(file, trace);
    standard.push_back(
        {trace, {header.at(trace_field::inline_number), header.at(trace_field::crossline_number)}});
    numbered |= standard.back().numbers != Bin().numbers;
    if (!numbered)
      older.push_back({trace, {header.at(trace_field::field_record), header.at(trace_field::ensemble)}});
  }
  return numbered ? std::move(standard) : std::move(older);
}

std::set<std::int32_t> line_numbers(const std::vector<Bin>& bins, int kind) {
  std::set<std::int32_t> numbers;
  for (const Bin& bin : bins) numbers.insert(bin.numbers[kind]);
  return numbers;
}

std::string describe_lines(const std::set<std::int32_t>& numbers, int kind) {
  const std::int64_t first = *numbers.begin();
  const std::int64_t step = numbers.size() > 1 ? *std::next(numbers.begin()) - first : 1;
  return fmt::format("{} ({} to {}, step {})", text::counted(std::ssize(numbers), line_keys[kind]), first,
                     *numbers.rbegin(), step);
}

bool is_volume(const std::vector<Bin>& bins) {
  const std::size_t inlines = line_numbers(bins, 0).size();
  const std::size_t crosslines = line_numbers(bins, 1).size();
  return std::min(inlines, crosslines) > 1 && bins.size() >= inlines + crosslines;
}

std::vector<MapPoint> read_map_points(const BinaryFile& file, const TraceLayout& layout,
                                      const std::vector<Bin>& bins,
                                      const trace_field::MapPosition& position) {
  std::vector<MapPoint> points;
  for (const Bin& bin : bins) {
    const TraceHeader header = layout.header(file, bin.trace);
    points.emplace_back(scaled_coordinate(header, header.at(position.x)),
                        scaled_coordinate(header, header.at(position.y)));
  }
  if (std::adjacent_find(points.begin(), points.end(), std::not_equal_to()) == points.end()) points.clear();
  return points;
}

bool has_angles_for_coordinates(const TraceHeader& header) {
  const auto units = header.at(trace_field::coordinate_units);
  return units >= 2 && units <= 4;
}

double coordinate_resolution(const TraceHeader& header) {
  // Rounding x and y to whole numbers moves one point against another by up to sqrt(2).
  constexpr double rounding = 1.5;
  return rounding * scaled_coordinate(header, 1);
}

}  // namespace raytrace::formats
