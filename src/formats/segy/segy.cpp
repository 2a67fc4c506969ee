#include <cmath>

#include "formats/grids/stored_grid.hpp"
#include "formats/grids/streams.hpp"
#include "formats/segy/segy_line.hpp"
#include "formats/segy/segy_volume.hpp"
#include "formats/segy/traces.hpp"

namespace raytrace::formats {
namespace {

/// Revision 2 has the interval of depth data in metres or feet. Before it, writers put thousandths of those
/// where time data have microseconds, and many still do.
void set_depth_interval(StoredAxis& axis, double interval, int revision, const GridRequest& request) {
  constexpr double thousandths = 1000;
  constexpr double least_thousandths = 100;  // no model is sampled finer than 0.1 m
  constexpr double most_units = 999;         // and few as coarsely as 1 km
  const bool whole_units = revision == 2 && interval <= most_units;
  axis.spacing = whole_units ? interval : interval / thousandths;
  if (revision < 2 && interval < least_thousandths) {
    axis.doubt = fmt::format(
        "the sample interval is {} thousandths, which is implausible and may mean whole units", interval);
  }
  if (revision == 2 && interval >= least_thousandths && !request.spacing_along('z')) {
    request.log.warning(
        "{}: the sample interval, {}, is in metres or feet by revision 2 and in thousandths of them by "
        "custom; it is taken for {:g} of them, so give `spacing` to be sure",
        request.file.string(), interval, axis.spacing.value_or(0));
  }
}

StoredAxis sample_axis(const SegyLayout& layout, const TraceHeader& first, const GridRequest& request) {
  const double in_trace = first.at(trace_field::sample_interval);
  const double interval = layout.interval > 0 ? layout.interval : in_trace;
  // A trace header holds only a whole number of 16 bits.
  if (!request.spacing_along('z') && in_trace > 0 && interval <= UINT16_MAX &&
      std::abs(in_trace - interval) >= 1) {
    request.log.warning(
        "{}: the binary header's sample interval, {}, is used, but the traces say {}; give `spacing` to be "
        "sure",
        request.file.string(), interval, in_trace);
  }
  if (const auto delay = first.at(trace_field::delay); delay != 0 && !request.z.origin) {
    request.log.warning(
        "{}: the traces have a delay of {}, which is not used; give `origin` if their first sample is not at "
        "z = 0",
        request.file.string(), delay);
  }
  StoredAxis axis{.count = layout.traces.samples};
  if (interval > 0) set_depth_interval(axis, interval, layout.revision, request);
  return axis;
}

/// IBM and IEEE floats are often labelled as each other. Read wrongly, 1500 is 222 or 48000.
void warn_of_mislabelled_floats(const BinaryFile& file, const TraceLayout& layout,
                                const GridRequest& request) {
  const std::string_view stated = layout.encoding.type->name;
  if (request.dtype || request.quantity != Quantity::vp || (stated != "ibm" && stated != "float32")) return;
  TraceLayout other = layout;
  other.encoding.type = find_sample_type(stated == "ibm" ? "float32" : "ibm");
  // From water to the mantle in km/s; and in m/s or ft/s.
  const auto like_rock = [](double vp) { return (vp > 1.4 && vp < 8.5) || (vp > 1400 && vp < 20000); };
  const double as_stated = layout.typical_value(file);
  const double as_other = other.typical_value(file);
  if (like_rock(as_stated) || !like_rock(as_other)) return;
  request.log.warning(
      "{0}: a typical sample is {1:g} as {2}, which the header states, but {3:g} as {4}; set `dtype: {4}` if "
      "the header is wrong, or `dtype: {2}` if it is right",
      request.file.string(), as_stated, stated, as_other, other.encoding.type->name);
}

/// A `shape` that counts every trace along one axis overrides line numbers that wrongly suggest a volume.
bool wants_volume(const std::vector<Bin>& bins, const GridRequest& request) {
  if (request.inline_number || request.crossline_number) return false;
  if (request.names_volume()) return true;
  return request.along(request.axes.empty() ? 'x' : request.axes.front()).count != std::ssize(bins) &&
         is_volume(bins);
}

StoredGrid open_line(const std::shared_ptr<const BinaryFile>& file, const SegyLayout& layout,
                     std::vector<Bin> bins, const GridRequest& request) {
  SegyLine line = select_line(*file, layout, std::move(bins), request);
  StoredGrid grid{.description = "SEG-Y",
                  .axes = {std::move(line.axis),
                           sample_axis(layout, layout.traces.header(*file, line.traces.front()), request)},
                  .order = request.directions(2)};
  if (request.inline_number) grid.description += fmt::format(", inline {}", *request.inline_number);
  if (request.crossline_number) grid.description += fmt::format(", crossline {}", *request.crossline_number);
  stream_binary_pieces(grid, file, layout.traces.encoding, layout.traces.sample_bytes(),
                       [traces = layout.traces, chosen = std::move(line.traces)](std::int64_t row) {
                         return traces.samples_offset(chosen[row]);
                       });
  return grid;
}

}  // namespace

StoredGrid open_segy(const GridRequest& request) {
  const auto file = std::make_shared<const BinaryFile>(request.file);
  const SegyLayout layout = find_segy_layout(*file, request);
  std::vector<Bin> bins = read_bins(*file, layout.traces);
  warn_of_mislabelled_floats(*file, layout.traces, request);
  StoredGrid grid;
  if (wants_volume(bins, request)) {
    grid = open_segy_volume(file, layout, std::move(bins), request);
    grid.axes.push_back(sample_axis(layout, layout.traces.header(*file, 0), request));
  } else {
    grid = open_line(file, layout, std::move(bins), request);
  }
  // The standard knows only metres and feet.
  const bool feet = layout.feet || (!layout.metres && request.survey_units == LengthUnit::ft);
  for (StoredAxis& axis : grid.axes) axis.unit = feet ? LengthUnit::ft : LengthUnit::m;
  return grid;
}

}  // namespace raytrace::formats
