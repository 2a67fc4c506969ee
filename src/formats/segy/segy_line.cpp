#include "formats/segy/segy_line.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <set>

#include "formats/refuse.hpp"

namespace raytrace::formats {
namespace {

using MapPoint = std::complex<double>;

struct Bin {
  std::int64_t trace = 0;
  std::array<std::int32_t, 2> numbers{};  ///< inline, crossline
};

constexpr const char* line_keys[] = {"inline", "crossline"};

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
  return fmt::format("{} {}s ({} to {}, step {})", numbers.size(), line_keys[kind], first, *numbers.rbegin(),
                     step);
}

/// Along a crooked 2-D line both numbers may change too, but it fills little of their rectangle.
void refuse_volume(const std::vector<Bin>& bins, const BinaryFile& file) {
  const std::set<std::int32_t> inlines = line_numbers(bins, 0);
  const std::set<std::int32_t> crosslines = line_numbers(bins, 1);
  if (std::min(inlines.size(), crosslines.size()) < 2 || bins.size() < inlines.size() + crosslines.size())
    return;
  refuse("inline", file.path(),
         "is a 3-D volume of {} by {}; choose a line with `inline` or `crossline`, or if those numbers mean "
         "nothing, take all the traces with `shape: {{x: {}}}`",
         describe_lines(inlines, 0), describe_lines(crosslines, 1), bins.size());
}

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

/// A negative scalar divides.
double scaled_coordinate(const TraceHeader& header, double stored) {
  const double scalar = header.at(trace_field::coordinate_scalar);
  return scalar < 0 ? stored / -scalar : stored * std::max(scalar, 1.0);
}

/// Empty unless they vary.
std::vector<MapPoint> read_map_points(const BinaryFile& file, const TraceLayout& layout,
                                      const std::vector<std::int64_t>& traces,
                                      const trace_field::MapPosition& position) {
  std::vector<MapPoint> points;
  for (const std::int64_t trace : traces) {
    const TraceHeader header = layout.header(file, trace);
    points.emplace_back(scaled_coordinate(header, header.at(position.x)),
                        scaled_coordinate(header, header.at(position.y)));
  }
  if (std::adjacent_find(points.begin(), points.end(), std::not_equal_to()) == points.end()) points.clear();
  return points;
}

double mean_step(const std::vector<MapPoint>& points) {
  return std::abs(points.back() - points.front()) / static_cast<double>(points.size() - 1);
}

/// The first of the CDP, source and group coordinates that vary; empty if none does. Revision 0 leaves the
/// CDP's bytes to the writer, though many a later file calls itself that: they count if the others bear them
/// out, and with a warning if there are no others.
std::vector<MapPoint> choose_map_points(const BinaryFile& file, const SegyLayout& segy,
                                        const std::vector<std::int64_t>& traces, const GridRequest& request) {
  std::vector<MapPoint> cdp = read_map_points(file, segy.traces, traces, trace_field::cdp);
  if (!cdp.empty() && segy.revision > 0) return cdp;
  std::vector<MapPoint> stations = read_map_points(file, segy.traces, traces, trace_field::source);
  if (stations.empty()) stations = read_map_points(file, segy.traces, traces, trace_field::group);
  if (cdp.empty()) return stations;
  constexpr double agreement = 0.01;  // of the spacing, as for nodes that count as even
  if (!stations.empty() && std::abs(mean_step(cdp) - mean_step(stations)) <= agreement * mean_step(stations))
    return cdp;
  if (!request.spacing_x) {
    request.log.warning(
        "{}: bytes 181-188 are spare in revision 0, and as CDP coordinates put the traces {:g} apart; {}, so "
        "give "
        "`spacing` to be sure",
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

SegyLine select_line(const BinaryFile& file, const SegyLayout& segy, const GridRequest& request) {
  const TraceLayout& layout = segy.traces;
  if (request.inline_number && request.crossline_number)
    refuse("crossline", file.path(), "give `inline` or `crossline`, not both");
  std::vector<Bin> bins = read_bins(file, layout);
  SegyLine line;
  if (const auto number = request.inline_number ? request.inline_number : request.crossline_number) {
    line.axis.slots = keep_line(bins, request.inline_number ? 0 : 1, *number, file);
  } else if (requested_count(request, false) != std::ssize(bins)) {  // `shape` overrides wrong line numbers
    refuse_volume(bins, file);
  }
  check_counts(file.path(), std::ssize(bins), layout.samples);
  for (const Bin& bin : bins) line.traces.push_back(bin.trace);
  line.axis.count = std::ssize(bins);

  const TraceHeader first = layout.header(file, line.traces.front());
  const auto coordinate_units = first.at(trace_field::coordinate_units);
  const std::vector<MapPoint> points = choose_map_points(file, segy, line.traces, request);
  if (coordinate_units >= 2 && coordinate_units <= 4) {
    line.axis.doubt = "the trace coordinates are in degrees";
  } else if (!points.empty()) {
    // Rounding x and y to whole numbers moves one point against another by up to sqrt(2).
    constexpr double rounding = 1.5;
    line.axis.resolution = rounding * scaled_coordinate(first, 1);
    measure_line(points, line.axis);
  }
  return line;
}

}  // namespace raytrace::formats
