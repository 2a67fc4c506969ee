#include "input/grid_source.hpp"

#include "input/arrays.hpp"
#include "input/digest.hpp"
#include "input/input_file.hpp"
#include "input/limits.hpp"
#include "input/sequence.hpp"

namespace raytrace::input {
namespace {

using model::Grid;

/// Reads the parts x and z, where they are there.
template <class T, class Read>
void read_parts_of(const Section& parts, T& x, T& z, Read read) {
  if (const auto part = parts.find("x")) x = read(*part);
  if (const auto part = parts.find("z")) z = read(*part);
}

/// The same for {x: ..., z: ...}, if it is there.
template <class T, class Read>
void read_parts(const std::optional<Value>& value, T& x, T& z, Read read) {
  if (value) read_parts_of(value->section({"x", "z"}), x, z, read);
}

void read_lengths(const std::optional<Value>& value, std::optional<double>& x, std::optional<double>& z) {
  if (value && value->is_list()) value->refuse("one number, or a map such as {x: 10, z: 5}");
  if (value && !value->is_map()) {
    x = z = value->positive();
  } else {
    read_parts(value, x, z, [](const Value& part) { return part.positive(); });
  }
}

bool read_depth_fastest(const Value& axes) {
  const std::vector<Value> names = axes.is_list() ? axes.items(limits::survey_values) : std::vector<Value>{};
  if (names.size() != 2 || names[0].choice({"x", "z"}) == names[1].choice({"x", "z"})) {
    axes.refuse("[x, z] or [z, x]: the array's index order, with the fastest last");
  }
  return names[0].is("x");
}

std::optional<std::string> read_word(const Section& section, std::string_view key, const Words& words) {
  const std::optional<Value> value = section.find(key);
  if (!value) return std::nullopt;
  return std::string(words[value->choice(words)]);
}

void read_coordinates(const Value& value, formats::GridRequest& request) {
  const Section parts = value.section({"x", "z", "units", "resolution"});
  read_parts_of(parts, request.coordinates_x, request.coordinates_z,
                [](const Value& part) { return values_of(read_sequence(part, Grid::max_nodes_along)); });
  read_lengths(parts.find("resolution"), request.resolution_x, request.resolution_z);
  const std::optional<Value> units = parts.find("units");
  if (units && !units->is_map()) {
    request.coordinate_units_x = request.coordinate_units_z = units->name();
  } else {
    read_parts(units, request.coordinate_units_x, request.coordinate_units_z,
               [](const Value& part) { return part.name(); });
  }
}

formats::GridRequest read_request(const Section& section) {
  formats::GridRequest request = {
      .file = section.has("values") ? "the array" : section.get("file", "vp.sgy").file(),
      .log = section.log()};
  request.format =
      read_word(section, "format", {"raw", "text", "npy", "hdf5", "netcdf", "matlab", "rsf", "segy", "su"});
  request.endian = read_word(section, "endian", {"little", "big"});
  // Which of these are allowed depends on the format and the quantity, so the reader judges them.
  if (const auto dtype = section.find("dtype")) request.dtype = dtype->name();
  if (const auto units = section.find("units")) request.units = units->name();
  if (const auto dataset = section.find("dataset")) request.dataset = dataset->text();
  if (const auto axes = section.find("axes")) request.depth_fastest = read_depth_fastest(*axes);
  if (const auto line = section.find("inline")) request.inline_number = line->integer(INT32_MIN, INT32_MAX);
  if (const auto line = section.find("crossline"))
    request.crossline_number = line->integer(INT32_MIN, INT32_MAX);
  read_parts(section.find("shape"), request.count_x, request.count_z,
             [](const Value& part) { return part.integer(2, Grid::max_nodes_along); });
  read_parts(section.find("origin"), request.origin_x, request.origin_z,
             [](const Value& part) { return part.number(); });
  read_lengths(section.find("spacing"), request.spacing_x, request.spacing_z);
  if (const auto coordinates = section.find("coordinates")) read_coordinates(*coordinates, request);
  return request;
}

/// The nodes as they were read stand for the file or array, and for all the keys that say how to read it.
void identify_by_nodes(const Section& section, const Grid& grid) {
  for (const std::string_view key : {"format", "dataset", "inline", "crossline", "shape", "spacing", "origin",
                                     "axes", "dtype", "endian", "units", "coordinates"}) {
    if (const std::optional<Value> value = section.find(key)) value->identify("");
  }
  Digest digest;
  for (const model::Axis& axis : {grid.x, grid.z}) {
    digest.add(static_cast<double>(axis.count)).add(axis.origin).add(axis.spacing);
  }
  std::visit([&](const auto& all) { digest.add(std::as_bytes(std::span(all))); }, grid.values);
  const Value source = section.blame(section.has("values") ? "values" : "file");
  resolve_array(source, digest.text());
  source.identify(digest.text());
}

void check_cells(const Section& section, const model::Axis& x, const model::Axis& z) {
  if (x.count < 2 || z.count < 2) {
    section.fail(fmt::format("the grid has {} x {} nodes, and needs at least 2 each way", x.count, z.count));
  }
  for (const double size : {x.spacing, z.spacing, x.spacing * z.spacing}) {
    if (size <= limits::most_cell_area && size >= 1 / limits::most_cell_area) continue;
    section.blame("spacing").fail(fmt::format(
        "cells of {:g} by {:g} are past the limits: their sides and area must lie between {:g} and "
        "{:g}; check the spacing, or use other units",
        x.spacing, z.spacing, 1 / limits::most_cell_area, limits::most_cell_area));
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

}  // namespace

Section grid_section(const Value& field) {
  if (field.has("formula")) return field.section({"formula", "spacing", "smooth", "interpolation"});
  if (field.has("values")) {
    return field.section(
        {"values", "axes", "spacing", "origin", "coordinates", "units", "smooth", "interpolation"});
  }
  return field.section({"file", "format", "dataset", "inline", "crossline", "shape", "spacing", "origin",
                        "axes", "dtype", "endian", "units", "smooth", "interpolation"});
}

Grid read_grid(const Section& section, formats::Quantity quantity, LengthUnit units) {
  formats::GridRequest request = read_request(section);
  request.quantity = quantity;
  request.survey_units = units;
  const auto array = section.has("values") ? read_array(section.blame("values")) : nullptr;
  request.array = array.get();
  formats::GridFile file = read_input(section, [&] { return formats::read_grid(request); });
  section.blame("file").note_files(file.sources);
  Grid grid = std::move(file.grid);
  check_cells(section, grid.x, grid.z);
  identify_by_nodes(section, grid);
  return grid;
}

Vec<double, 2> read_spacings(const Value& value) {
  std::optional<double> x, z;
  read_lengths(value, x, z);
  if (!x || !z) value.fail("give both x and z, or one number for the two");
  return {*x, *z};
}

Grid read_formula(const Section& section, const model::Range& x, const model::Range& z) {
  const std::string formula = section.get("formula", "\"1500 + 0.6*z\"").text();
  const Value spacing = section.get("spacing", "10");
  const Vec<double, 2> lengths = read_spacings(spacing);
  const model::Axis x_axis = axis_over(spacing, x, lengths.x);
  const model::Axis z_axis = axis_over(spacing, z, lengths.z);
  check_cells(section, x_axis, z_axis);
  return read_input(section,
                    [&] { return formats::sample_formula(formula, x_axis, z_axis, section.context().stop); });
}

}  // namespace raytrace::input
