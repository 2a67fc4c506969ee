#include <cmath>

#include "formats/grids/stored_grid.hpp"
#include "formats/grids/streams.hpp"
#include "formats/refuse.hpp"
#include "formats/segy/segy_volume.hpp"
#include "formats/segy/traces.hpp"

namespace raytrace::formats {
namespace {

/// SU files are written in their machine's byte order, and do not say which that was.
std::optional<TraceLayout> find_su_layout(const BinaryFile& file, const GridRequest& request) {
  if (file.size() < TraceHeader::size) return std::nullopt;
  std::vector<TraceLayout> fitting;
  for (const std::endian order : {std::endian::little, std::endian::big}) {
    if (requested_order(request).value_or(order) != order) continue;
    const std::int64_t samples = requested_samples(request).value_or(TraceHeader(file, 0, order).samples());
    const TraceLayout layout{choose_encoding(request, "float32", order), samples, 0, file.size()};
    if (layout.fits(file)) fitting.push_back(layout);
  }
  if (fitting.size() < 2) return fitting.empty() ? std::nullopt : std::optional(fitting[0]);

  const auto states_its_count = [&](const TraceLayout& layout) {
    return layout.header(file, 0).samples() == layout.samples;
  };
  if (states_its_count(fitting[0]) != states_its_count(fitting[1]))
    return fitting[states_its_count(fitting[0]) ? 0 : 1];
  // Floats in the wrong order have exponents from anywhere in their range.
  constexpr double middling = 100;  // between rock's velocities in km/s and in m/s
  const auto strangeness = [&](const TraceLayout& layout) {
    return std::abs(std::log(layout.typical_value(file) / middling));
  };
  return fitting[strangeness(fitting[1]) < strangeness(fitting[0]) ? 1 : 0];
}

/// A SEG-Y file's coordinates and line numbers lie in the same bytes, and read as tiny floats.
StoredAxis su_axis(std::int64_t count, float spacing, float origin) {
  constexpr float tiny = 1e-9F;  // any integer under 8e8 reads as less
  if (!(std::abs(spacing) > tiny)) return {count};
  return {.count = count,
          .origin = std::abs(origin) > tiny ? as_written(origin) : 0,
          .spacing = as_written(spacing)};
}

}  // namespace

bool looks_like_su(const BinaryFile& file) {
  const std::optional<TraceLayout> layout = find_su_layout(file, {.file = file.path()});
  // A raw grid that is constant along x could pass, but would not start with a trace number of 0 or 1.
  return layout && layout->count() > 1 && layout->header(file, 0).at(trace_field::sequence_number) <= 1;
}

StoredGrid open_su(const GridRequest& request) {
  const auto file = std::make_shared<const BinaryFile>(request.file);
  const std::optional<TraceLayout> layout = find_su_layout(*file, request);
  if (!layout) {
    refuse(
        "file", request.file,
        "its {} bytes are no whole number of Seismic Unix traces of one length; copy it again if it was cut "
        "short, or correct `format` or `shape`",
        file->size());
  }
  const TraceHeader first = layout->header(*file, 0);
  const auto across = [&](std::int64_t count) {
    return su_axis(count, first.at(su_field::d2), first.at(su_field::f2));
  };
  StoredGrid grid{
      .description = "Seismic Unix", .axes = {across(layout->count())}, .order = request.directions(2)};
  if (request.names_volume()) {
    grid = shape_traces(request, layout->count(), "Seismic Unix");
    grid.axes[1] = across(grid.axes[1].count);
  }
  grid.axes.push_back(su_axis(layout->samples, first.at(su_field::d1), first.at(su_field::f1)));
  stream_binary_pieces(grid, file, layout->encoding, layout->sample_bytes(),
                       [traces = *layout](std::int64_t trace) { return traces.samples_offset(trace); });
  return grid;
}

}  // namespace raytrace::formats
