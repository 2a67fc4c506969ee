#include "formats/segy/segy_line.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

/// Keeps one line, in the file's own direction. Returns its bins' distances from the first, in steps.
std::vector<double> keep_line(std::vector<Bin>& bins, int kind, std::int64_t number, const BinaryFile& file) {
  const auto elsewhere = [&](const Bin& bin) { return bin.numbers[kind] != number; };
  if (std::all_of(bins.begin(), bins.end(), elsewhere)) {
    refuse(line_keys[kind], file.path(), "has no {} {}; choose among its {}", line_keys[kind], number,
           describe_lines(line_numbers(bins, kind), kind));
  }
  std::erase_if(bins, elsewhere);
  const auto along = [&](const Bin& bin) -> std::int64_t { return bin.numbers[1 - kind]; };
  const auto rising = [&](const Bin& a, const Bin& b) { return along(a) < along(b); };
  if (!std::is_sorted(bins.rbegin(), bins.rend(), rising)) std::stable_sort(bins.begin(), bins.end(), rising);
  if (along(bins.front()) == along(bins.back())) return {};  // a 2-D file that numbers only its line
  std::int64_t step = 0;
  for (std::size_t i = 1; i < bins.size(); ++i) {
    if (along(bins[i]) == along(bins[i - 1])) {
      refuse(line_keys[kind], file.path(), "has several traces at {} {}; a model has one a bin",
             line_keys[1 - kind], along(bins[i]));
    }
    step = std::gcd(step, along(bins[i]) - along(bins[i - 1]));
  }
  std::vector<double> slots;
  for (const Bin& bin : bins)
    slots.push_back(static_cast<double>(std::abs(along(bin) - along(bins.front()))) /
                    static_cast<double>(step));
  return slots;
}

double mean_step(const std::vector<MapPoint>& points) {
  return std::abs(points.back() - points.front()) / static_cast<double>(points.size() - 1);
}

/// The first of the CDP, source and group coordinates that vary; empty if none does. Revision 0 leaves the
/// CDP's bytes to the writer, though many a later file calls itself that: they count if the others bear them
/// out, and with a warning if there are no others.
std::vector<MapPoint> choose_map_points(const BinaryFile& file, const SegyLayout& segy,
                                        const std::vector<Bin>& bins, const GridRequest& request) {
  std::vector<MapPoint> cdp = read_map_points(file, segy.traces, bins, trace_field::cdp);
  if (!cdp.empty() && segy.revision > 0) return cdp;
  std::vector<MapPoint> stations = read_map_points(file, segy.traces, bins, trace_field::source);
  if (stations.empty()) stations = read_map_points(file, segy.traces, bins, trace_field::group);
  if (cdp.empty()) return stations;
  constexpr double agreement = 0.01;  // of the spacing, as for nodes that count as even
  if (!stations.empty() && std::abs(mean_step(cdp) - mean_step(stations)) <= agreement * mean_step(stations))
    return cdp;
  if (!request.spacing_along('x')) {
    request.log.warning(
        "{}: bytes 181-188 are spare in revision 0, and as CDP coordinates put the traces {:g} apart; {}, so "
        "give `spacing` to be sure",
        file.path().string(), mean_step(cdp),
        stations.empty()
            ? "they are used for want of others"
            : fmt::format("the source or group coordinates say {:g} and are used", mean_step(stations)));
  }
  return stations.empty() ? cdp : stations;
}

/// Summing the steps would add up their rounding, so a straight line is measured along its chord.
void measure_line(const std::vector<MapPoint>& points, StoredAxis& axis) {
  const MapPoint chord = points.back() - points.front();
  bool straight = std::abs(chord) > 0;
  for (std::size_t i = 0; straight && i < points.size(); ++i) {
    const MapPoint turned = (points[i] - points.front()) * std::conj(chord) / std::abs(chord);
    straight = std::abs(turned.imag()) <= axis.resolution;
    axis.coordinates.push_back(turned.real());
  }
  if (straight) return;
  axis.coordinates = {0};
  for (std::size_t i = 1; i < points.size(); ++i) {
    const MapPoint step = points[i] - points[i - 1];
    if (i > 1 && (step * std::conj(points[i - 1] - points[i - 2])).real() < 0) {
      axis.doubt = fmt::format("the trace coordinates turn back at trace {}, as a volume's would", i + 1);
    }
    axis.coordinates.push_back(axis.coordinates.back() + std::abs(step));
  }
}

}  // namespace

SegyLine select_line(const BinaryFile& file, const SegyLayout& segy, std::vector<Bin> bins,
                     const GridRequest& request) {
  const TraceLayout& layout = segy.traces;
  if (request.inline_number && request.crossline_number)
    refuse("crossline", file.path(), "give `inline` or `crossline`, not both");
  SegyLine line;
  if (const auto number = request.inline_number ? request.inline_number : request.crossline_number) {
    line.axis.slots = keep_line(bins, request.inline_number ? 0 : 1, *number, file);
  }
  check_counts(file.path(), {std::ssize(bins), layout.samples});
  for (const Bin& bin : bins) line.traces.push_back(bin.trace);
  line.axis.count = std::ssize(bins);

  const TraceHeader first = layout.header(file, line.traces.front());
  const std::vector<MapPoint> points = choose_map_points(file, segy, bins, request);
  if (has_angles_for_coordinates(first)) {
    line.axis.doubt = "the trace coordinates are in degrees";
  } else if (!points.empty()) {
    line.axis.resolution = coordinate_resolution(first);
    measure_line(points, line.axis);
  }
  return line;
}

}  // namespace raytrace::formats
