#include "input/profile_field.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "input/anisotropy.hpp"
#include "input/digest.hpp"
#include "input/grid_source.hpp"
#include "input/input_file.hpp"
#include "model/axis_angles.hpp"
#include "model/nodes.hpp"
#include "model/profile.hpp"
#include "model/region.hpp"
#include "model/smoothing.hpp"
#include "model/spline.hpp"
#include "model/top.hpp"

namespace raytrace::input {
namespace {

using model::Polyline;

Polyline read_polyline(const Section& section, const FieldInput& input) {
  std::optional<bool> las;
  if (const auto format = section.find("format")) las = format->choice({"text", "las"}) == 1;
  const formats::ProfileRequest request = read_profile_request(section, las, input.units);
  std::optional<std::string> dataset;
  std::optional<std::string> units;
  if (const auto value = section.find("dataset")) dataset = value->text();
  if (const auto value = section.find("units")) units = value->name();
  Polyline line = read_input(section, [&] {
    const formats::Profile profile(request);
    const std::vector<double> values =
        profile.read(profile.choose(input.quantity, dataset), input.quantity, units, true);
    Polyline known;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (std::isnan(values[i])) continue;
      known.z.push_back(profile.depths()[i]);
      known.values.push_back(values[i]);
    }
    return known;
  });
  for (const std::string_view key : {"format", "columns", "dataset", "units"}) {
    if (const std::optional<Value> value = section.find(key)) value->identify("");
  }
  section.blame("file").identify(Digest().add(line.z).add(line.values).text());
  return line;
}

/// Scales the values, refuses those that the quantity cannot have, and unwraps angles.
void ready_anisotropy(const Section& section, formats::Quantity quantity, double scale, Polyline& line) {
  model::Range range;
  for (std::size_t i = 0; i < line.values.size(); ++i) {
    double& value = line.values[i] *= scale;
    if (!usable_values_of(quantity).holds(value))
      refuse_field_value(section, quantity, value, fmt::format("z = {:.8g}", line.z[i]));
    range.take(value);
    if (is_angle(quantity) && i > 0) value = model::unwrapped(value, line.values[i - 1], period_of(quantity));
  }
  warn_of_radians(section, quantity, range);
}

void warn_of_misuse(const Section& section, const Polyline& line, const model::Range& layer, double sigma) {
  if (line.z.size() > 1 && (line.z.back() <= layer.low || line.z.front() >= layer.high)) {
    section.warn(
        fmt::format("the profile runs from z = {:.8g} to {:.8g}, outside the layer's {:.8g} to {:.8g}, so "
                    "the field is constant; check the unit and sign of its depths",
                    line.z.front(), line.z.back(), layer.low, layer.high));
  }
  for (std::size_t i = 1; sigma == 0 && i < line.z.size(); ++i) {
    const double z = line.z[i];
    if (z != line.z[i - 1] || line.values[i] == line.values[i - 1] || z <= layer.low || z >= layer.high)
      continue;
    return section.warn(
        fmt::format("the step at z = {:.8g} becomes a steep ramp, which reflects nothing; for an interface "
                    "use layers, or model: {{file: ...}}",
                    z));
  }
}

/// The model is measured and checked at a grid's nodes, so a layer that dips needs columns within it.
model::Axis profile_columns(const model::Model& model, int layer) {
  const model::Range x = model::Region(model, layer).x();
  constexpr std::int64_t dipping_cells = 16;
  const auto flat = [&](int i) {
    return i == std::ssize(model.layers) || model::depths_of(model.layers[i].top).length() == 0;
  };
  const std::int64_t cells = flat(layer) && flat(layer + 1) ? 1 : dipping_cells;
  return {cells + 1, x.low, x.length() / static_cast<double>(cells)};
}

}  // namespace

bool names_profile(const Value& field) {
  if (!field.has("file")) return false;
  const Node* format = field.node().child("format");
  if (field.has("columns") || (format != nullptr && text::lower(format->text) == "las")) return true;
  if (format != nullptr && text::lower(format->text) != "text") return false;
  const Section section = grid_section(field);
  // A matrix or a list of values may have "depth" in its title.
  if (section.has("shape") || section.has("axes")) return false;
  return formats::is_profile(section.get("file", "vp.sgy").file());
}

formats::ProfileRequest read_profile_request(const Section& section, std::optional<bool> las,
                                             LengthUnit units) {
  return {section.get("file", "log.csv").file(), units, las, read_column_names(section), section.log()};
}

LayerField make_profile_field(const FieldInput& input, const model::Model& model, int layer) {
  if (input.value.has("interpolation"))
    input.value.fail("a profile is linear between its rows; remove interpolation");
  const Section section =
      input.value.section({"file", "format", "columns", "dataset", "units", "scale", "smooth"});
  Polyline line = read_polyline(section, input);
  if (const double scale = read_scale(section, input.quantity); is_anisotropy(input.quantity))
    ready_anisotropy(section, input.quantity, scale, line);
  const double sigma = read_smoothing(section, model);
  const model::Range z = model.is_3d() ? model::Region3d(model, layer).z() : model::Region(model, layer).z();
  if (z.empty()) return idle_field(input.quantity, model);
  warn_of_misuse(section, line, {model.frame.survey_z(z.low), model.frame.survey_z(z.high)}, sigma);
  for (double& depth : line.z) depth = model.frame.model_z(depth);

  // Smoothing feels the rows around the layer too.
  const double margin = model::smoothing_reach * sigma;
  const model::Range span = {std::clamp(line.z.front(), z.low - margin, z.low),
                             std::clamp(line.z.back(), z.high, z.high + margin)};
  model::Grid grid = model.is_3d()
                         ? model::profile_nodes(line, {2, 0, model.width}, {2, 0, model.breadth}, span)
                         : model::profile_nodes(line, profile_columns(model, layer), {}, span);
  if (sigma > 0) {
    const bool has_fluid = !is_anisotropy(input.quantity) && std::ranges::count(line.values, 0) > 0;
    smooth_field(grid, sigma, input.quantity, has_fluid, section.context());
    if (has_fluid) model::clear_small_values(grid, fluid_share);
  }
  model::fit_spline(grid, model::Interpolation::bspline, section.context());
  return spline_layer_field(std::move(grid));
}

}  // namespace raytrace::input
