#include "input/grid_source.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "input/arrays.hpp"
#include "input/digest.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/sequence.hpp"

namespace raytrace::input {
namespace {

using formats::AxisRequest;
using formats::GridRequest;
using model::Grid;

std::vector<model::Axis> axes_of(const Grid& grid) {
  return grid.is_volume() ? std::vector{grid.x, grid.y, grid.z} : std::vector{grid.x, grid.z};
}

/// The keys of a map that has a part for each direction, among "xyz", "xy" and "xz".
Words keys_of(std::string_view directions) {
  Words keys;
  for (std::size_t i = 0; i < directions.size(); ++i) keys.push_back(directions.substr(i, 1));
  return keys;
}

/// Reads a member of each axis for which the map has a part.
template <class T, class Read>
void read_parts_of(const Section& parts, GridRequest& request, T AxisRequest::*member, Read read) {
  for (const std::string_view key : keys_of("xyz")) {
    if (const auto part = parts.find(key)) request.along(key[0]).*member = read(*part);
  }
}

std::string_view allowed_directions(const GridRequest& request) {
  return request.is_surface() ? "xy" : "xyz";
}

/// The same for {x: ..., z: ...}, if it is there.
template <class T, class Read>
void read_parts(const std::optional<Value>& value, GridRequest& request, T AxisRequest::*member, Read read) {
  if (value) read_parts_of(value->section(keys_of(allowed_directions(request))), request, member, read);
}

/// The same, or one value for every axis.
template <class T, class Read>
void read_one_or_parts(const std::optional<Value>& value, GridRequest& request, T AxisRequest::*member,
                       Read read) {
  if (!value || value->is_map()) return read_parts(value, request, member, read);
  request.x.*member = request.y.*member = request.z.*member = read(*value);
}

double read_length(const Value& value) { return value.positive(); }

void refuse_list_of_lengths(const Value& value, std::string_view directions) {
  if (value.is_list())
    value.refuse(fmt::format("one number, or a map such as {{x: 10, {}: 5}}", directions.back()));
}

/// One for each direction.
std::vector<double> read_lengths(const Value& value, std::string_view directions) {
  refuse_list_of_lengths(value, directions);
  std::vector<double> lengths;
  if (!value.is_map()) {
    lengths.assign(directions.size(), value.positive());
    return lengths;
  }
  const Section parts = value.section(keys_of(directions));
  for (const std::string_view key : keys_of(directions)) {
    if (const auto part = parts.find(key)) lengths.push_back(part->positive());
  }
  if (lengths.size() == directions.size()) return lengths;
  value.fail(directions.size() == 3
                 ? "give x, y and z, or one number for the three"
                 : fmt::format("give both x and {}, or one number for the two", directions.back()));
}

std::string read_axes(const Value& axes, const GridRequest& request) {
  const std::string_view directions = allowed_directions(request);
  std::string order;
  for (const Value& name : axes.is_list() ? axes.items(limits::survey_values) : std::vector<Value>{})
    order += directions[name.choice(keys_of(directions))];
  if (std::ranges::is_permutation(order, directions) ||
      std::ranges::is_permutation(order, request.directions(2)))
    return order;
  axes.refuse(fmt::format(
      "{}: the array's index order, with the fastest last",
      request.is_surface() ? "[x, y] or [y, x]" : "[x, z] or [z, x], or x, y and z in any order"));
}

std::optional<std::string> read_word(const Section& section, std::string_view key, const Words& words) {
  const std::optional<Value> value = section.find(key);
  if (!value) return std::nullopt;
  return std::string(words[value->choice(words)]);
}

void read_coordinates(const Value& value, GridRequest& request) {
  Words keys = keys_of(allowed_directions(request));
  keys.insert(keys.end(), {"units", "resolution"});
  const Section parts = value.section(keys);
  read_parts_of(parts, request, &AxisRequest::coordinates,
                [](const Value& part) { return values_of(read_sequence(part, Grid::max_nodes_along)); });
  read_one_or_parts(parts.find("resolution"), request, &AxisRequest::resolution, read_length);
  read_one_or_parts(parts.find("units"), request, &AxisRequest::coordinate_units,
                    [](const Value& part) { return part.name(); });
}

GridRequest read_request(const Section& section, formats::Quantity quantity, LengthUnit survey_units) {
  GridRequest request = {.file = section.has("values") ? "the array" : section.get("file", "vp.sgy").file(),
                         .quantity = quantity,
                         .survey_units = survey_units,
                         .columns = read_column_names(section),
                         .log = section.log()};
  request.format =
      read_word(section, "format", {"raw", "text", "npy", "hdf5", "netcdf", "matlab", "rsf", "segy", "su"});
  request.endian = read_word(section, "endian", {"little", "big"});
  // Which of these are allowed depends on the format and the quantity, so the reader judges them.
  if (const auto dtype = section.find("dtype")) request.dtype = dtype->name();
  if (const auto units = section.find("units")) request.units = units->name();
  request.scale = read_scale(section, quantity);
  if (const auto dataset = section.find("dataset")) request.dataset = dataset->text();
  if (const auto axes = section.find("axes")) request.axes = read_axes(*axes, request);
  if (const auto positive = read_word(section, "positive", {"down", "up"})) request.upward = positive == "up";
  if (const auto line = section.find("inline")) request.inline_number = line->integer(INT32_MIN, INT32_MAX);
  if (const auto line = section.find("crossline"))
    request.crossline_number = line->integer(INT32_MIN, INT32_MAX);
  read_parts(section.find("shape"), request, &AxisRequest::count,
             [](const Value& part) { return part.integer(2, Grid::max_nodes_along); });
  read_parts(section.find("origin"), request, &AxisRequest::origin,
             [](const Value& part) { return part.number(); });
  if (const auto spacing = section.find("spacing")) {
    refuse_list_of_lengths(*spacing, allowed_directions(request));
    if (spacing->is_map()) {
      read_parts(spacing, request, &AxisRequest::spacing, read_length);
    } else {
      request.spacing = spacing->positive();
    }
  }
  if (const auto coordinates = section.find("coordinates")) read_coordinates(*coordinates, request);
  return request;
}

/// The nodes as they were read stand for the file or array, and for all the keys that say how to read it.
void identify_by_nodes(const Section& section, const formats::GridFile& file) {
  const Grid& grid = file.grid;
  for (const std::string_view key :
       {"format", "dataset", "inline", "crossline", "shape", "spacing", "origin", "axes", "dtype", "endian",
        "units", "scale", "coordinates", "columns", "positive"}) {
    if (const std::optional<Value> value = section.find(key)) value->identify("");
  }
  Digest digest;
  for (const model::Axis& axis : axes_of(grid)) {
    digest.add(static_cast<double>(axis.count)).add(axis.origin).add(axis.spacing);
  }
  if (file.to_map) digest.add(std::as_bytes(std::span(*file.to_map)));
  std::visit([&](const auto& all) { digest.add(std::as_bytes(std::span(all))); }, grid.values);
  const Value source = section.blame(section.has("values") ? "values" : "file");
  resolve_array(source, digest.text());
  source.identify(digest.text());
}

void check_cells(const Section& section, const std::vector<model::Axis>& axes) {
  std::vector<double> sides(axes.size());
  std::ranges::transform(axes, sides.begin(), &model::Axis::spacing);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    for (const double size : {sides[i], sides[i] * sides[(i + 1) % sides.size()]}) {
      if (size <= limits::most_cell_area && size >= 1 / limits::most_cell_area) continue;
      section.blame("spacing").fail(fmt::format(
          "cells of {} are past the limits: their sides and area must lie between {:g} and "
          "{:g}; check the spacing, or use other units",
          text::joined(sides, " by ", "{:g}"), 1 / limits::most_cell_area, limits::most_cell_area));
    }
  }
}

model::Axis axis_over(const Value& key, const model::Range& span, double spacing) {
  const double cells = std::max(1.0, -whole_steps(-span.length(), spacing));
  if (cells >= Grid::max_nodes_along) {
    key.fail(fmt::format("{:g} gives {:.3g} nodes along an axis, past the limit of {}; make it larger",
                         spacing, cells + 1, Grid::max_nodes_along));
  }
  return {static_cast<std::int64_t>(cells) + 1, span.low, span.length() / cells};
}

Grid sample_over(const Section& section, std::string_view directions,
                 const std::vector<model::Range>& spans) {
  const std::string formula =
      section.get("formula", directions == "xy" ? "\"1000 + 0.1*x\"" : "\"1500 + 0.6*z\"").text();
  const Value spacing = section.get("spacing", "10");
  const std::vector<double> lengths = read_lengths(spacing, directions);
  std::vector<model::Axis> axes(spans.size());
  for (std::size_t i = 0; i < spans.size(); ++i) axes[i] = axis_over(spacing, spans[i], lengths[i]);
  check_cells(section, axes);
  return read_input(section,
                    [&] { return formats::sample_formula(formula, directions, axes, section.context()); });
}

}  // namespace

Section grid_section(const Value& field) {
  if (field.has("formula")) return field.section({"formula", "spacing", "smooth", "interpolation"});
  if (field.has("values")) {
    return field.section(
        {"values", "axes", "spacing", "origin", "coordinates", "units", "scale", "smooth", "interpolation"});
  }
  return field.section({"file", "format", "dataset", "inline", "crossline", "shape", "spacing", "origin",
                        "axes", "dtype", "endian", "units", "scale", "smooth", "interpolation"});
}

model::Interpolation read_interpolation(const Section& section) {
  return static_cast<model::Interpolation>(
      section.get_or("interpolation", "spline").choice({"spline", "bspline"}));
}

double read_scale(const Section& section, formats::Quantity quantity) {
  const std::optional<Value> scale = section.find("scale");
  if (!scale) return 1;
  if (!is_anisotropy(quantity))
    scale->fail("only anisotropy takes this; remove it, and give the values' units");
  return scale->number();
}

Section surface_section(const Value& surface) {
  if (surface.has("formula")) return grid_section(surface);
  if (surface.has("values")) {
    return surface.section({"values", "axes", "spacing", "origin", "coordinates", "units", "positive",
                            "frame", "smooth", "interpolation"});
  }
  return surface.section({"file", "format", "dataset", "columns", "shape", "spacing", "origin", "axes",
                          "dtype", "endian", "units", "positive", "frame", "smooth", "interpolation"});
}

formats::GridFile read_grid_file(const Section& section, formats::Quantity quantity, LengthUnit units) {
  GridRequest request = read_request(section, quantity, units);
  const auto array = section.has("values") ? read_array(section.blame("values")) : nullptr;
  request.array = array.get();
  formats::GridFile file = read_input(section, [&] { return formats::read_grid(request); });
  section.blame("file").note_files(file.sources);
  check_cells(section, axes_of(file.grid));
  identify_by_nodes(section, file);
  return file;
}

Vec<double, 2> read_spacings(const Value& value) {
  const std::vector<double> lengths = read_lengths(value, "xz");
  return {lengths[0], lengths[1]};
}

Vec<double, 3> read_spacings_3d(const Value& value) {
  const std::vector<double> lengths = read_lengths(value, "xyz");
  return {lengths[0], lengths[1], lengths[2]};
}

Grid read_formula(const Section& section, const model::Range& x, const model::Range& z) {
  return sample_over(section, "xz", {x, z});
}

Grid read_formula(const Section& section, const model::Range& x, const model::Range& y,
                  const model::Range& z) {
  return sample_over(section, "xyz", {x, y, z});
}

Grid read_surface_formula(const Section& section, const model::Range& x, const model::Range& y) {
  return sample_over(section, "xy", {x, y});
}

}  // namespace raytrace::input
